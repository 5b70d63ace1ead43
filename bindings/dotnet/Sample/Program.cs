// Finds the faces in the photos that you name. With no arguments, trains a detector and uses it.
using System;
using System.IO;
using System.Threading;
using HaarBoost;

try
{
    if (args.Length > 0)
    {
        FindFaces(args);
    }
    else
    {
        TrainAndFindRings();
    }
    return 0;
}
catch (Exception error)
    when (error is HaarBoostException or IOException or UnauthorizedAccessException or OperationCanceledException)
{
    Console.Error.WriteLine(error.Message);
    return 1;
}

static void FindFaces(string[] paths)
{
    using Model model = Model.Face();
    using var detector = new Detector(model);
    foreach (string path in paths)
    {
        foreach (Detection face in detector.Detect(Picture.Read(path).Frame))
        {
            Console.WriteLine($"{path}: face {face}");
        }
    }
}

static void TrainAndFindRings()
{
    using var dataset = new Dataset(20, 20);
    for (int seed = 1; seed <= 60; seed++)
    {
        var (picture, rings) = Rings.Scene(seed);
        dataset.AddScene(picture.Frame, rings);
    }

    var cancellation = new CancellationTokenSource();
    Console.CancelKeyPress += (_, press) =>
    {
        press.Cancel = true;
        cancellation.Cancel();
    };
    using var trainer = new Trainer(dataset);
    using Model model = trainer.Run(new ConsoleProgress(), cancellation.Token);

    var (unseen, truth) = Rings.Scene(0);
    Console.WriteLine($"A new scene has rings of {string.Join("; ", truth)}");
    using var detector = new Detector(model);
    foreach (Detection ring in detector.Detect(unseen.Frame))
    {
        Console.WriteLine($"found ring {ring}");
    }
}

// Progress<T> suits a user interface. A console has no main thread to post to, so its lines would be out of order.
internal sealed class ConsoleProgress : IProgress<TrainProgress>
{
    public void Report(TrainProgress value) => Console.WriteLine(value);
}
