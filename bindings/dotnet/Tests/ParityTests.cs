using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using HaarBoost;

/// <summary>Does what tests/platforms/boxes.c does, and must print the same, to the bit.</summary>
internal static class ParityTests
{
    public static void BoxesScoresAndTheTrainedModelAreThoseOfC()
    {
        var lines = new List<string>();
        Picture photo = Inputs.Photo;
        Search(Model.Face(), photo, 16, lines);
        foreach (string path in Inputs.ModelPaths)
        {
            Search(Model.Load(path), photo, 1, lines);
        }

        using var dataset = new Dataset(12, 12);
        dataset.AddObjects(
            photo.Frame, Enumerable.Range(0, 64).Select(n => new Box(84 + n % 8, 30 + n / 8, 52, 52)).ToArray());
        dataset.AddBackground(
            new Frame(photo.Pixels, new FrameShape(photo.Width, photo.Height, Orientation.Rotate90), photo.Format));
        using var trainer = new Trainer(dataset, new TrainOptions { Stages = 2, Positives = 200, Negatives = 200 });
        using Model trained = trainer.Run();
        lines.AddRange(Encoding.UTF8.GetString(trained.ToBytes()).TrimEnd().Split('\n'));

        Assert.Same(Inputs.OutputOfC, lines);
    }

    private static void Search(Model model, Picture photo, uint orientations, List<string> lines)
    {
        using var detector = new Detector(model);
        model.Dispose();
        for (uint steps = 0; steps < orientations; steps++)
        {
            Picture stored = Inputs.Stored(photo, (Orientation)steps);
            var frame = new Frame(
                stored.Pixels, new FrameShape(stored.Width, stored.Height, (Orientation)steps), stored.Format);
            foreach (int neighbors in new[] { 0, 3 })
            {
                detector.MinNeighbors = neighbors;
                foreach (Detection found in detector.Detect(frame))
                {
                    lines.Add(
                        $"{steps} {found.Box.X} {found.Box.Y} {found.Box.Width} {found.Box.Height} {found.Neighbors} "
                        + $"{BitConverter.SingleToInt32Bits(found.Score):x} "
                        + $"{BitConverter.DoubleToInt64Bits(found.LevelWeight):x}");
                }
            }
        }
    }
}
