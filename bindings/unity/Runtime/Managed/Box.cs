#nullable enable
using System;
using System.Runtime.InteropServices;
using HaarBoost.Interop;

namespace HaarBoost
{
    /// <summary>
    /// A rectangle of pixels. Unless a call says otherwise, it counts a buffer's own columns and rows, row 0
    /// first in memory, whatever the buffer's orientation.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Box : IEquatable<Box>
    {
        /// <summary>The first column.</summary>
        public readonly int X;
        /// <summary>The first row.</summary>
        public readonly int Y;
        /// <summary>The number of columns.</summary>
        public readonly int Width;
        /// <summary>The number of rows.</summary>
        public readonly int Height;

        /// <summary>A box whose four numbers are 0 or more.</summary>
        /// <exception cref="ArgumentOutOfRangeException">One is negative.</exception>
        public Box(int x, int y, int width, int height)
        {
            X = Call.NotNegative(x, nameof(x));
            Y = Call.NotNegative(y, nameof(y));
            Width = Call.NotNegative(width, nameof(width));
            Height = Call.NotNegative(height, nameof(height));
        }

        /// <summary>Whether both cover the same pixels.</summary>
        public static bool operator ==(Box left, Box right) => left.Equals(right);

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(Box left, Box right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(Box other) => (X, Y, Width, Height) == (other.X, other.Y, other.Width, other.Height);

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Box other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(X, Y, Width, Height);

        /// <summary>For example, "40x30 at (5, 8)".</summary>
        public override string ToString() => $"{Width}x{Height} at ({X}, {Y})";
    }
}
