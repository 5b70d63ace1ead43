#nullable enable
using HaarBoost.Interop;

namespace HaarBoost
{
    /// <summary>Which Haar templates are tried. Each set holds the one before.</summary>
    public enum FeatureSet
    {
        /// <summary>Two cells side by side or stacked.</summary>
        Edges,
        /// <summary>OpenCV's BASIC, which adds thin lines and the diagonal.</summary>
        Basic,
        /// <summary>OpenCV's CORE, which adds thick lines and the centre-surround.</summary>
        Core,
        /// <summary>OpenCV's ALL, which adds edges and lines at 45 degrees.</summary>
        All,
    }

    /// <summary>How each tree's features are found.</summary>
    public enum SearchKind
    {
        /// <summary>Tries random features, and improves the best step by step.</summary>
        Sampled,
        /// <summary>Tries every feature of the set on every sample, as the papers do. Far slower.</summary>
        Exhaustive,
    }

    /// <summary>How a <see cref="Trainer"/> trains. The defaults are meant to need no tuning.</summary>
    public sealed class TrainOptions : LearningOptions
    {
        /// <summary>The most stages.</summary>
        public int? Stages { get; set; }

        /// <summary>The share of its positives that each stage must accept.</summary>
        public double? HitRate { get; set; }

        /// <summary>
        /// How far below the threshold that gives that hit rate a late stage's is put, for objects unlike the samples.
        /// </summary>
        public double? Margin { get; set; }

        /// <summary>A stage is finished once it accepts no more than this share of its negatives.</summary>
        public double? FalseAlarmRate { get; set; }

        /// <summary>The most trees in a stage.</summary>
        public int? MaxTrees { get; set; }

        /// <summary>
        /// Training ends once the cascade accepts no more than this share of the backgrounds' windows.
        /// </summary>
        public double? TargetFalseAlarmRate { get; set; }

        /// <summary>
        /// Whether each stage goes on from the sum of the stages before it, which takes far fewer trees.
        /// </summary>
        public bool? Chained { get; set; }

        /// <summary>
        /// Trains one strong classifier of this many trees, with a threshold of 0, in place of a cascade. The options
        /// of stages then do not apply.
        /// </summary>
        public int? Rounds { get; set; }

        /// <summary>Ends those rounds early once the share of misjudged samples is no more than this.</summary>
        public double? TargetError { get; set; }

        /// <summary>Positive samples for each stage; by default chosen from the data.</summary>
        public int? Positives { get; set; }

        /// <summary>Negative samples for each stage; by default chosen from the data.</summary>
        public int? Negatives { get; set; }

        /// <summary>
        /// Whether each stage gets new copies of the crops, varied in pose, light, sharpness and noise.
        /// </summary>
        public bool? Augment { get; set; }

        /// <summary>
        /// Whether augmentation also mirrors the positives, and mirrors and turns the backgrounds. Not for text.
        /// </summary>
        public bool? Mirror { get; set; }

        /// <summary>The most that augmentation turns a positive, in degrees.</summary>
        public double? MaxRotation { get; set; }

        /// <summary>
        /// The model ignores windows whose standard deviation is not above this. By default it is OpenCV's 10, or less
        /// if the positives are dim.
        /// </summary>
        public double? MinContrast { get; set; }

        /// <summary>Scales every leaf. Less than 1 takes more trees, which carry over better to new pictures.</summary>
        public double? LearningRate { get; set; }

        /// <summary>The templates to choose from.</summary>
        public FeatureSet? Features { get; set; }

        /// <summary>How they are searched.</summary>
        public SearchKind? Search { get; set; }

        /// <summary>
        /// Scales how many features the sampled search tries, and how long a stage looks for negatives.
        /// </summary>
        public double? Effort { get; set; }

        /// <summary>
        /// The memory to stay within, the dataset's included, in MiB. Stages take fewer samples to meet it.
        /// </summary>
        public int? MemoryMb { get; set; }

        private protected override Json ToJson() => base.ToJson()
            .Add(nameof(Stages), Stages)
            .Add(nameof(HitRate), HitRate)
            .Add(nameof(Margin), Margin)
            .Add(nameof(FalseAlarmRate), FalseAlarmRate)
            .Add(nameof(MaxTrees), MaxTrees)
            .Add(nameof(TargetFalseAlarmRate), TargetFalseAlarmRate)
            .Add(nameof(Chained), Chained)
            .Add(nameof(Rounds), Rounds)
            .Add(nameof(TargetError), TargetError)
            .Add(nameof(Positives), Positives)
            .Add(nameof(Negatives), Negatives)
            .Add(nameof(Augment), Augment)
            .Add(nameof(Mirror), Mirror)
            .Add(nameof(MaxRotation), MaxRotation)
            .Add(nameof(MinContrast), MinContrast)
            .Add(nameof(LearningRate), LearningRate)
            .Add(nameof(Features), Features)
            .Add(nameof(Search), Search)
            .Add(nameof(Effort), Effort)
            .Add(nameof(MemoryMb), MemoryMb);
    }
}
