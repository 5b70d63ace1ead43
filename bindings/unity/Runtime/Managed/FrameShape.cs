#nullable enable
using System;
using HaarBoost.Interop;

namespace HaarBoost
{
    /// <summary>
    /// The steps that make a buffer upright, joined with <c>|</c> and taken in this order:
    /// <see cref="BottomUp"/>, at most one rotation, <see cref="Mirror"/>.
    /// </summary>
    [Flags]
    public enum Orientation : uint
    {
        /// <summary>The buffer is upright as it is.</summary>
        Upright = 0,
        /// <summary>Turn the picture 90 degrees clockwise.</summary>
        Rotate90 = 1,
        /// <summary>Turn the picture 180 degrees.</summary>
        Rotate180 = 2,
        /// <summary>Turn the picture 270 degrees clockwise.</summary>
        Rotate270 = 3,
        /// <summary>Before turning, reverse the rows: the first in memory is the bottom one.</summary>
        BottomUp = 4,
        /// <summary>After turning, swap left and right.</summary>
        Mirror = 8,
    }

    /// <summary>A buffer's size and orientation, which map boxes between it and the picture on display.</summary>
    public readonly struct FrameShape
    {
        /// <summary>A buffer of <paramref name="height"/> rows with <paramref name="width"/> pixels each.</summary>
        public FrameShape(int width, int height, Orientation orientation = Orientation.Upright)
        {
            Width = Call.NotNegative(width, nameof(width));
            Height = Call.NotNegative(height, nameof(height));
            Orientation = orientation;
        }

        /// <summary>The pixels in a row of the buffer.</summary>
        public int Width { get; }

        /// <summary>The rows in the buffer.</summary>
        public int Height { get; }

        /// <summary>What makes the buffer upright.</summary>
        public Orientation Orientation { get; }

        /// <summary>The size of the upright picture: a quarter turn swaps the sides.</summary>
        public (int Width, int Height) UprightSize
        {
            get
            {
                Box whole = ToUpright(new Box(0, 0, Width, Height));
                return (whole.Width, whole.Height);
            }
        }

        /// <summary>The shape of the pixels that Unity's WebCamTexture gives, from its four properties.</summary>
        /// <exception cref="ArgumentOutOfRangeException">The angle is not a multiple of 90 degrees.</exception>
        public static FrameShape OfWebCam(int width, int height, int videoRotationAngle, bool videoVerticallyMirrored)
        {
            if (videoRotationAngle % 90 != 0)
            {
                throw new ArgumentOutOfRangeException(
                    nameof(videoRotationAngle), videoRotationAngle, "It must be a multiple of 90 degrees.");
            }
            var turns = (Orientation)((videoRotationAngle / 90) & 3);
            // Unity stores the bottom row first, so a flipped picture has its top row first.
            return new FrameShape(width, height, videoVerticallyMirrored ? turns : turns | Orientation.BottomUp);
        }

        /// <summary>The same buffer, shown with left and right swapped, as a selfie camera's usually is.</summary>
        public FrameShape Mirrored() => new(Width, Height, Orientation ^ Orientation.Mirror);

        /// <summary>Where a box of the buffer lies in the upright picture, from its top left corner.</summary>
        public Box ToUpright(Box box)
        {
            Native.haarboost_rect_to_upright(box, (uint)Width, (uint)Height, Orientation, out Box upright).Check();
            return upright;
        }

        /// <summary>Where a box of the upright picture lies in the buffer.</summary>
        public Box ToBuffer(Box upright)
        {
            Native.haarboost_rect_to_buffer(upright, (uint)Width, (uint)Height, Orientation, out Box box).Check();
            return box;
        }

        /// <summary>
        /// Where a box of the buffer lies in the upright picture, from (0, 0) at the bottom left to (1, 1) at
        /// the top right, as Unity's viewports and anchors count.
        /// </summary>
        public (float X, float Y, float Width, float Height) ToViewport(Box box)
        {
            (float width, float height) = UprightSize;
            Box upright = ToUpright(box);
            float below = height - upright.Y - upright.Height;
            return (upright.X / width, below / height, upright.Width / width, upright.Height / height);
        }
    }
}
