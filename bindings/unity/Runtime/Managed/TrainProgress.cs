#nullable enable
using System.Runtime.InteropServices;

namespace HaarBoost
{
    /// <summary>Why training has ended. Later versions may add reasons.</summary>
    public enum StopReason : uint
    {
        /// <summary>It has not.</summary>
        None = 0,
        /// <summary>All the stages or rounds that the options allow are done.</summary>
        StepLimit = 1,
        /// <summary>The false-alarm rate or training error that the options ask for is reached.</summary>
        TargetReached = 2,
        /// <summary>The model makes too few mistakes on the backgrounds to learn from. More would improve it.</summary>
        NegativesRanOut = 3,
        /// <summary>Another step did not tell the remaining negatives from the positives.</summary>
        NoProgress = 4,
    }

    /// <summary>How far training has come.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct TrainProgress
    {
        /// <summary>Finished steps: the stages of a cascade, or the rounds of one strong classifier.</summary>
        public readonly int Steps;
        /// <summary>The most steps that the options allow.</summary>
        public readonly int StepLimit;
        /// <summary>The trees in the model so far.</summary>
        public readonly int Trees;
        /// <summary>Why training has ended, if it has.</summary>
        public readonly StopReason Stop;
        /// <summary>The share of positives that the model so far accepts.</summary>
        public readonly double HitRate;
        /// <summary>The share of background windows that it accepts.</summary>
        public readonly double FalseAlarmRate;
        /// <summary>The share of the latest step's samples that it gets wrong.</summary>
        public readonly double TrainingError;

        /// <summary>One line for a log.</summary>
        public override string ToString() =>
            $"step {Steps} of {StepLimit}: {Trees} trees, hit rate {HitRate:F3}, false alarms {FalseAlarmRate:G2}"
            + (Stop == StopReason.None ? "" : $" ({Stop})");
    }
}
