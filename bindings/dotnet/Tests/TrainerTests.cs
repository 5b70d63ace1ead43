using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;
using HaarBoost;

internal static class TrainerTests
{
    private static TrainOptions Quick => new() { Stages = 4, Positives = 300, Negatives = 300 };

    public static void ItReportsEachStepAndFindsUnseenRings()
    {
        using Trainer trainer = RingTrainer(Quick);
        var reports = new List<TrainProgress>();
        using Model model = trainer.RunAsync(new Listener(reports.Add)).Result;
        Assert.Same(new[] { 1, 2, 3, 4 }, reports.Select(report => report.Steps));
        Assert.Same(new[] { StopReason.None, StopReason.StepLimit }, reports.Skip(2).Select(report => report.Stop));
        TrainProgress last = trainer.Progress;
        Assert.Equal(reports.Last(), last);
        Assert.That(
            last.StepLimit == 4 && last.Trees >= 4 && last.HitRate > 0.9 && last.FalseAlarmRate < 0.1, $"{last}");
        Assert.That(trainer.Describe().Contains("\"steps\":4"), trainer.Describe());

        var (scene, rings) = Rings.Scene(0);
        using var detector = new Detector(model) { MinNeighbors = 0 };
        Detection[] found = detector.Detect(scene.Frame).ToArray();
        static bool Near(Box a, Box b) =>
            Math.Abs(a.X - b.X) + Math.Abs(a.Y - b.Y) + Math.Abs(a.Width - b.Width) < a.Width / 3;
        Assert.That(rings.All(ring => found.Any(window => Near(ring, window.Box))), "a ring was missed");
    }

    public static void ACancelledRunGoesOnOrResumesToTheSameModel()
    {
        using Model unbroken = RingModel();
        using Dataset dataset = RingData();
        using var trainer = new Trainer(dataset, Quick);
        using var source = new CancellationTokenSource();
        var run = trainer.RunAsync(new Listener(_ => source.Cancel()), source.Token);
        Assert.Eventually(() => run.IsCompleted);
        Assert.Equal((true, 1), (run.IsCanceled, trainer.Progress.Steps));
        // This also leaves a cancellation waiting in the library, which must not stop the next run.
        var cancelled = Assert.Throws<OperationCanceledException>("", () => trainer.Step(source.Token));
        Assert.Equal(source.Token, cancelled.CancellationToken);
        using Model partial = trainer.ToModel();
        Assert.Equal(1, partial.StageCount);

        Inputs.WithPath(".checkpoint", path =>
        {
            trainer.SaveCheckpoint(path);
            using Trainer resumed = Trainer.Resume(dataset, Quick, path);
            Assert.Equal(1, resumed.Progress.Steps);
            using Model first = resumed.Run(), second = trainer.Run();
            Assert.Same(unbroken.ToBytes(), first.ToBytes());
            Assert.Same(unbroken.ToBytes(), second.ToBytes());
            TrainOptions other = Quick;
            other.Seed = 5;
            Assert.Fails(Status.InvalidArgument, "seed", () => Trainer.Resume(dataset, other, path));
        });
    }

    public static void ATokenOrDisposeEndsAStepInTheMiddle()
    {
        // One such step takes many seconds.
        using Trainer trainer = RingTrainer(new TrainOptions
        {
            Search = SearchKind.Exhaustive, FalseAlarmRate = 0, Positives = 3000, Negatives = 3000,
        });
        using var source = new CancellationTokenSource(200);
        Assert.Throws<OperationCanceledException>("", () => trainer.Step(source.Token));
        Assert.Equal(0, trainer.Progress.Steps);

        var run = trainer.RunAsync();
        Thread.Sleep(200);
        trainer.Dispose();
        Assert.Throws<ObjectDisposedException>("", () => run.GetAwaiter().GetResult());
    }

    public static void ADatasetCountsWhatItWasGiven()
    {
        var (scene, rings) = Rings.Scene(1);
        using var dataset = new Dataset(20, 20);
        dataset.AddPositive(scene.Frame);
        dataset.AddNegative(scene.Frame);
        dataset.AddNegative(scene.Frame);
        dataset.AddBackground(scene.Frame);
        dataset.AddObjects(scene.Frame, rings);
        dataset.AddScene(scene.Frame, rings);
        dataset.AddScene(scene.Frame, default);
        Assert.Fails(Status.InvalidArgument, "", () => dataset.AddScene(scene.Frame, new[] { new Box(900, 0, 9, 9) }));
        Assert.Equal((7, 2, 3), dataset.Counts);
    }

    public static void BadOptionsAndDataAreNamed()
    {
        using var empty = new Dataset(20, 20);
        Assert.Throws<HaarBoostException>("positive", () => new Trainer(empty).Run());
        Assert.Fails(Status.InvalidArgument, "hit_rate", () => RingTrainer(new TrainOptions { HitRate = 2 }));
        Assert.Throws<ArgumentOutOfRangeException>(
            "HitRate", () => RingTrainer(new TrainOptions { HitRate = double.NaN }));
        Assert.Throws<ArgumentOutOfRangeException>("Stages", () => RingTrainer(new TrainOptions { Stages = -1 }));
    }

    public static void OptionsAreJsonInAnyCulture()
    {
        CultureInfo before = CultureInfo.CurrentCulture;
        CultureInfo.CurrentCulture = new CultureInfo("") { NumberFormat = { NumberDecimalSeparator = "," } };
        string json =
            new TrainOptions { Learner = Learner.Cart(3), HitRate = 0.75, Mirror = false, Features = FeatureSet.All }
                .ToString();
        CultureInfo.CurrentCulture = before;
        Assert.Equal("{'learner':{'cart':3},'hit_rate':0.75,'mirror':false,'features':'all'}".Replace('\'', '"'), json);
    }

    public static void TheOptionsAreTheLibrarysAndEveryChoiceIsAccepted()
    {
        using Dataset dataset = RingData();
        Assert.Same(KeysOfTheLibrary(dataset), KeysWhenAllAreSet(new TrainOptions()));
        var choices = All<Boosting>().Select(value => new TrainOptions { Boosting = value })
            .Concat(All<StartWeights>().Select(value => new TrainOptions { StartWeights = value }))
            .Concat(All<FeatureSet>().Select(value => new TrainOptions { Features = value }))
            .Concat(All<SearchKind>().Select(value => new TrainOptions { Search = value }))
            .Concat(new[] { Learner.Stump, Learner.ThreeNode, Learner.Cart(3) }
                .Select(value => new TrainOptions { Learner = value }))
            .Append(
                new TrainOptions { Thresholds = Thresholds.Exact, Seed = ulong.MaxValue, TargetFalseAlarmRate = 1e-9 })
            .Append(new TrainOptions { Thresholds = Thresholds.Grid(9), Search = SearchKind.Exhaustive });
        foreach (TrainOptions options in choices)
        {
            using var trainer = new Trainer(dataset, options);
            Assert.Equal(0, trainer.Progress.Steps);
        }
    }

    public static void AClassifierLearnsAMatrix()
    {
        double[] samples = Enumerable.Range(0, 100).SelectMany(n => new double[] { n % 10, n / 10 }).ToArray();
        int[] labels = Enumerable.Range(0, 100).Select(n => n % 10 > 3 && n / 10 > 5 ? 1 : 0).ToArray();
        using Classifier early = Classifier.Train(samples, labels, new BoostOptions { Rounds = 30, TargetError = 0.3 });
        using Classifier trained =
            Classifier.Train(samples, labels, new BoostOptions { Rounds = 30, AllRounds = true });
        double[] errors = trained.GetTrainingErrors();
        Assert.Equal((30, 0.0, 2), (errors.Length, errors.Last(), trained.FeatureCount));
        Assert.That(early.GetTrainingErrors().Length < 3, "the target error did not end it");

        Inputs.WithPath(".json", path =>
        {
            trained.Save(path);
            using Classifier loaded = Classifier.Load(path), copy = Classifier.FromBytes(loaded.ToBytes());
            var margins = new double[100];
            copy.Predict(samples, margins);
            Assert.Same(labels, margins.Select(margin => margin >= 0 ? 1 : 0));
        });
        Assert.Throws<ArgumentException>("3 rows", () => trained.Predict(samples, new double[3]));
        Assert.Fails(Status.InvalidArgument, "", () => trained.Predict(samples, new double[50]));
    }

    internal static Model RingModel()
    {
        using Trainer trainer = RingTrainer(Quick);
        return trainer.Run();
    }

    private static Trainer RingTrainer(TrainOptions options)
    {
        using Dataset dataset = RingData();
        return new Trainer(dataset, options);
    }

    private static Dataset RingData()
    {
        var dataset = new Dataset(20, 20);
        for (int seed = 1; seed <= 20; seed++)
        {
            var (picture, rings) = Rings.Scene(seed);
            dataset.AddScene(picture.Frame, rings);
        }
        return dataset;
    }

    private static IEnumerable<T> All<T>() => Enum.GetValues(typeof(T)).Cast<T>();

    // The library lists its keys when it refuses one, which the public API cannot send.
    private static IEnumerable<string> KeysOfTheLibrary(Dataset dataset)
    {
        Type native = typeof(Model).Assembly.GetType("HaarBoost.Interop.Native", true)!;
        object? handle = typeof(Dataset).GetProperty("Handle", BindingFlags.NonPublic | BindingFlags.Instance)!
            .GetValue(dataset);
        native.GetMethod("haarboost_trainer_new")!
            .Invoke(null, new[] { handle, Encoding.UTF8.GetBytes("{\"?\":0}\0"), null });
        var message = (IntPtr)native.GetMethod("haarboost_last_error")!.Invoke(null, null)!;
        return Keys(Marshal.PtrToStringUTF8(message)!, @"`(\w+)`");
    }

    private static IEnumerable<string> KeysWhenAllAreSet(TrainOptions options)
    {
        (options.Learner, options.Thresholds) = (Learner.Stump, Thresholds.Exact);
        foreach (PropertyInfo option in options.GetType().GetProperties()
            .Where(option => option.PropertyType.IsValueType))
        {
            option.SetValue(options, Activator.CreateInstance(Nullable.GetUnderlyingType(option.PropertyType)!));
        }
        return Keys(options.ToString(), "\"(\\w+)\":");
    }

    private static IEnumerable<string> Keys(string text, string pattern) =>
        Regex.Matches(text, pattern).Select(match => match.Groups[1].Value).OrderBy(key => key);

    private sealed class Listener : IProgress<TrainProgress>
    {
        private readonly Action<TrainProgress> listen;

        public Listener(Action<TrainProgress> listen) => this.listen = listen;

        public void Report(TrainProgress value) => listen(value);
    }
}
