#nullable enable
using HaarBoost.Interop;

namespace HaarBoost
{
    /// <summary>How trees vote, and how samples are reweighted after each.</summary>
    public enum Boosting
    {
        /// <summary>AdaBoost as Viola and Jones use it: each leaf votes for its weighted majority.</summary>
        Discrete,
        /// <summary>Each leaf holds the weighted mean of its labels.</summary>
        Gentle,
        /// <summary>Each leaf holds half the log odds of its weights.</summary>
        Real,
        /// <summary>Each leaf is a Newton step on the logistic loss.</summary>
        Logit,
    }

    /// <summary>The samples' weights before the first round.</summary>
    public enum StartWeights
    {
        /// <summary>Each class has half of the weight.</summary>
        Balanced,
        /// <summary>All samples weigh the same.</summary>
        Uniform,
    }

    /// <summary>The kind of tree that each round grows.</summary>
    public sealed class Learner
    {
        private readonly string json;

        private Learner(string json) => this.json = json;

        /// <summary>One decision.</summary>
        public static Learner Stump { get; } = new("\"stump\"");

        /// <summary>Ding and Li's root with two children.</summary>
        public static Learner ThreeNode { get; } = new("\"three_node\"");

        /// <summary>A tree that is split until its leaves are pure or it has this depth.</summary>
        public static Learner Cart(int depth) => new(new Json().Add(nameof(Cart), depth).ToString());

        /// <summary>Its JSON value.</summary>
        public override string ToString() => json;
    }

    /// <summary>The thresholds that an exhaustive search tries on each feature.</summary>
    public sealed class Thresholds
    {
        private readonly string json;

        private Thresholds(string json) => this.json = json;

        /// <summary>Midway between every two neighbouring values.</summary>
        public static Thresholds Exact { get; } = new("\"exact\"");

        /// <summary>This many equal steps from the least value to the greatest.</summary>
        public static Thresholds Grid(int steps) => new(new Json().Add(nameof(Grid), steps).ToString());

        /// <summary>Its JSON value.</summary>
        public override string ToString() => json;
    }
}
