#nullable enable
using HaarBoost.Interop;

namespace HaarBoost
{
    /// <summary>What all boosting is set by. An option that is left null takes the library's default.</summary>
    public abstract class LearningOptions
    {
        /// <summary>How trees vote and samples are reweighted.</summary>
        public Boosting? Boosting { get; set; }

        /// <summary>The kind of tree.</summary>
        public Learner? Learner { get; set; }

        /// <summary>The samples' first weights.</summary>
        public StartWeights? StartWeights { get; set; }

        /// <summary>The thresholds that the exhaustive search tries.</summary>
        public Thresholds? Thresholds { get; set; }

        /// <summary>Features are chosen on the heaviest samples that carry this share of the weight.</summary>
        public double? WeightTrim { get; set; }

        /// <summary>
        /// The share of the samples that each round holds out to prune its tree on; 0 does not prune.
        /// </summary>
        public double? ValidationShare { get; set; }

        /// <summary>The same seed, data and options give the same model on any number of threads and any CPU.</summary>
        public ulong? Seed { get; set; }

        /// <summary>Threads to use, the caller's included; 0 means one for each core.</summary>
        public int? Threads { get; set; }

        /// <summary>The options that are set, as the JSON object that the C API takes.</summary>
        public sealed override string ToString() => ToJson().ToString();

        private protected virtual Json ToJson() => new Json()
            .Add(nameof(Boosting), Boosting)
            .Add(nameof(Learner), Learner)
            .Add(nameof(StartWeights), StartWeights)
            .Add(nameof(Thresholds), Thresholds)
            .Add(nameof(WeightTrim), WeightTrim)
            .Add(nameof(ValidationShare), ValidationShare)
            .Add(nameof(Seed), Seed)
            .Add(nameof(Threads), Threads);
    }
}
