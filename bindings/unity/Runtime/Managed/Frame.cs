#nullable enable
using System;
using System.Runtime.InteropServices;
using HaarBoost.Interop;

namespace HaarBoost
{
    /// <summary>A pixel's bytes, in memory order. Alpha is ignored.</summary>
    public enum PixelFormat : uint
    {
        /// <summary>One byte of brightness. The Y plane of NV12, NV21 and I420 is this.</summary>
        Gray = 1,
        /// <summary>Red, green, blue.</summary>
        Rgb = 2,
        /// <summary>Blue, green, red, as in OpenCV and in 24-bit Windows bitmaps.</summary>
        Bgr = 3,
        /// <summary>Red, green, blue, alpha, as in Unity's Color32.</summary>
        Rgba = 4,
        /// <summary>Blue, green, red, alpha, as in 32-bit Windows bitmaps.</summary>
        Bgra = 5,
    }

    /// <summary>A view of your pixels. The library only reads them, and only during a call.</summary>
    public readonly ref struct Frame
    {
        /// <summary>An upright picture.</summary>
        /// <param name="pixels">The rows, top row first. The last needs no padding.</param>
        /// <param name="width">The pixels in a row.</param>
        /// <param name="height">The rows.</param>
        /// <param name="format">The layout of a pixel.</param>
        /// <param name="stride">Bytes from the start of one row to the next; 0 if the rows have no padding.</param>
        public Frame(ReadOnlySpan<byte> pixels, int width, int height, PixelFormat format, int stride = 0)
            : this(pixels, new FrameShape(width, height), format, stride)
        {
        }

        /// <summary>A picture that may be bottom-up, turned or mirrored.</summary>
        /// <param name="pixels">The rows, as they lie in memory. The last needs no padding.</param>
        /// <param name="shape">The buffer's size, and what makes it upright.</param>
        /// <param name="format">The layout of a pixel.</param>
        /// <param name="stride">Bytes from the start of one row to the next; 0 if the rows have no padding.</param>
        public Frame(ReadOnlySpan<byte> pixels, FrameShape shape, PixelFormat format, int stride = 0)
        {
            int pixelBytes = format switch { PixelFormat.Gray => 1, PixelFormat.Rgb or PixelFormat.Bgr => 3, _ => 4 };
            Pixels = pixels;
            Shape = shape;
            Format = format;
            Stride = stride == 0 ? checked(shape.Width * pixelBytes) : Call.NotNegative(stride, nameof(stride));
        }

        /// <summary>The rows, as they lie in memory.</summary>
        public ReadOnlySpan<byte> Pixels { get; }

        /// <summary>The buffer's size and orientation.</summary>
        public FrameShape Shape { get; }

        /// <summary>The layout of a pixel.</summary>
        public PixelFormat Format { get; }

        /// <summary>The bytes from the start of one row to the start of the next.</summary>
        public int Stride { get; }

        /// <summary>Pixels in native memory, such as a locked bitmap's, which must outlive the frame.</summary>
        /// <param name="pixels">The first byte of the first row in memory.</param>
        /// <param name="length">The bytes that may be read from there.</param>
        /// <param name="shape">The buffer's size, and what makes it upright.</param>
        /// <param name="format">The layout of a pixel.</param>
        /// <param name="stride">Bytes from the start of one row to the next; 0 if the rows have no padding.</param>
        public static unsafe Frame FromPointer(
            IntPtr pixels, int length, FrameShape shape, PixelFormat format, int stride = 0)
        {
            if (pixels == IntPtr.Zero)
            {
                throw new ArgumentNullException(nameof(pixels));
            }
            var bytes = new ReadOnlySpan<byte>((void*)pixels, Call.NotNegative(length, nameof(length)));
            return new Frame(bytes, shape, format, stride);
        }

        /// <summary>What to pin with <c>fixed</c> for <see cref="Pinned"/>.</summary>
        internal ref byte First => ref MemoryMarshal.GetReference(Pixels);

        internal unsafe Image Pinned(byte* first) => new()
        {
            Data = first,
            Length = (nuint)Pixels.Length,
            Width = (uint)Shape.Width,
            Height = (uint)Shape.Height,
            Stride = (nuint)Stride,
            Format = Format,
            Orientation = Shape.Orientation,
        };
    }
}
