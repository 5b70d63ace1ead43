using System;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using HaarBoost;

/// <summary>What <see cref="Detector.Detect"/> adds to the bare C call, on one thread with the face model.</summary>
internal static unsafe class Program
{
    private static int Main(string[] args)
    {
        if (args.Length != 1)
        {
            Console.Error.WriteLine("usage: Benchmark PHOTO.ppm");
            return 2;
        }
        Picture photo = Picture.Read(args[0]);
        using Model model = Model.Face();
        using var detector = new Detector(model) { Threads = 1 };

        // Both sides use the same native detector, so that they also share its scratch memory.
        const BindingFlags hidden = BindingFlags.NonPublic | BindingFlags.Instance;
        var handle = (SafeHandle)typeof(Detector).GetField("handle", hidden)!.GetValue(detector)!;
        IntPtr bare = handle.DangerousGetHandle();
        fixed (byte* pixels = photo.Pixels)
        {
            var image = new Image
            {
                Data = pixels,
                Length = (nuint)photo.Pixels.Length,
                Width = (uint)photo.Width,
                Height = (uint)photo.Height,
                Stride = (nuint)photo.Frame.Stride,
                Format = (uint)photo.Format,
                Orientation = (uint)Orientation.Upright,
            };
            int objects = detector.Detect(photo.Frame).Length;
            if (haarboost_detector_detect(bare, image, out _, out nuint count) != 0 || (int)count != objects)
            {
                throw new InvalidOperationException("The two sides disagree.");
            }

            Action[] sides =
            {
                () => haarboost_detector_detect(bare, image, out _, out _),
                () => detector.Detect(photo.Frame),
            };
            var pairs = Enumerable.Range(0, 1000).Select(round =>
            {
                // Each side goes first in turn.
                double first = Seconds(sides[round % 2]), second = Seconds(sides[1 - round % 2]);
                return round % 2 == 0 ? (Bare: first, Wrapped: second) : (Bare: second, Wrapped: first);
            }).ToArray();
            double call = Median(pairs.Select(pair => pair.Bare).ToArray());
            double added = Median(pairs.Select(pair => pair.Wrapped / pair.Bare).ToArray()) - 1;
            Console.WriteLine($"{photo.Width}x{photo.Height}, {objects} found: bare call {call * 1e3:F3} ms");
            Console.WriteLine($"Detect adds {100 * added:F2}% (median of {pairs.Length} pairs)");

            // A frame with nothing to search bounds the fixed cost, the crossing into native code included.
            const int calls = 1_000_000;
            double empty = Seconds(() =>
            {
                for (int index = 0; index < calls; index++)
                {
                    detector.Detect(new Frame(photo.Pixels, 1, 1, photo.Format));
                }
            }) / calls;
            Console.WriteLine(
                $"A whole Detect on a 1x1 frame: {empty * 1e9:F0} ns, {100 * empty / call:F4}% of the call");
        }
        return 0;
    }

    private static double Seconds(Action action)
    {
        long start = Stopwatch.GetTimestamp();
        action();
        return (double)(Stopwatch.GetTimestamp() - start) / Stopwatch.Frequency;
    }

    private static double Median(double[] values) => values.OrderBy(value => value).ElementAt(values.Length / 2);

    [DllImport("haarboost", CallingConvention = CallingConvention.Cdecl)]
    private static extern int haarboost_detector_detect(
        IntPtr detector, in Image image, out IntPtr found, out nuint count);

    private struct Image
    {
        public byte* Data;
        public nuint Length;
        public uint Width, Height;
        public nuint Stride;
        public uint Format, Orientation;
    }
}
