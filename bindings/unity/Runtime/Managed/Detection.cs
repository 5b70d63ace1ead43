#nullable enable
using System.Runtime.InteropServices;

namespace HaarBoost
{
    /// <summary>An object that was found.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Detection
    {
        /// <summary>Where it lies in the buffer. <see cref="FrameShape"/> maps it to the display.</summary>
        public readonly Box Box;
        /// <summary>How many accepted windows were merged into it: OpenCV's numDetections.</summary>
        public readonly int Neighbors;
        /// <summary>The evidence for it. Higher is surer; compare only scores from the same model.</summary>
        public readonly float Score;
        /// <summary>The highest last-stage sum among those windows: OpenCV's levelWeights.</summary>
        public readonly double LevelWeight;

        /// <summary>The box and the score.</summary>
        public override string ToString() => $"{Box}, score {Score:F1}";
    }
}
