#nullable enable
using HaarBoost.Interop;

namespace HaarBoost
{
    /// <summary>How a <see cref="Classifier"/> is trained.</summary>
    public sealed class BoostOptions : LearningOptions
    {
        /// <summary>The most rounds.</summary>
        public int? Rounds { get; set; }

        /// <summary>Ends the rounds early once at most this share of the samples is misjudged.</summary>
        public double? TargetError { get; set; }

        /// <summary>Runs every round, whatever the error. <see cref="TargetError"/> is then not used.</summary>
        public bool AllRounds { get; set; }

        private protected override Json ToJson() => base.ToJson()
            .Add(nameof(Rounds), Rounds)
            .Add(nameof(TargetError), AllRounds ? "null" : (object?)TargetError);
    }
}
