using System;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using HaarBoost;

internal static class DetectorTests
{
    public static void TurnedFramesMapToTheUprightBox()
    {
        var (photo, face) = (Inputs.Photo, Inputs.Face().Box);
        using Detector detector = Inputs.FaceDetector();
        for (uint steps = 0; steps < 16; steps++)
        {
            Picture stored = Inputs.Stored(photo, (Orientation)steps);
            var shape = new FrameShape(stored.Width, stored.Height, (Orientation)steps);
            Box found = detector.Detect(new Frame(stored.Pixels, shape, PixelFormat.Rgb)).ToArray().Single().Box;
            Assert.Equal((photo.Width, photo.Height), shape.UprightSize);
            Assert.Equal(face, shape.ToUpright(found));
            Assert.Equal(found, shape.ToBuffer(face));
        }
    }

    public static void EveryFormatAndStrideGivesTheSameFace()
    {
        var (photo, face) = (Inputs.Photo, Inputs.Face());
        using Detector detector = Inputs.FaceDetector();
        foreach (PixelFormat format in new[] { PixelFormat.Bgr, PixelFormat.Rgba, PixelFormat.Bgra })
        {
            foreach (int padding in new[] { 0, 13 })
            {
                int size = format == PixelFormat.Bgr ? 3 : 4, row = photo.Width * size + padding;
                var pixels = new byte[row * photo.Height - padding];
                for (int index = 0; index < photo.Pixels.Length; index++)
                {
                    int pixel = index / 3, channel = format == PixelFormat.Rgba ? index % 3 : 2 - index % 3;
                    pixels[pixel / photo.Width * row + pixel % photo.Width * size + channel] = photo.Pixels[index];
                }
                var frame = new Frame(pixels, photo.Width, photo.Height, format, padding == 0 ? 0 : row);
                Assert.Equal(face, detector.Detect(frame).ToArray().Single());
            }
        }

        var pin = GCHandle.Alloc(photo.Pixels, GCHandleType.Pinned);
        var native = Frame.FromPointer(pin.AddrOfPinnedObject(), photo.Pixels.Length, photo.Frame.Shape, photo.Format);
        Assert.Equal(face, detector.Detect(native).ToArray().Single());
        pin.Free();
    }

    public static void EachOptionTakesEffect()
    {
        var (photo, face) = (Inputs.Photo, Inputs.Face());
        Detection[] With(Action<Detector> change)
        {
            using Detector detector = Inputs.FaceDetector();
            change(detector);
            return detector.Detect(photo.Frame).ToArray();
        }
        var elsewhere = new Box(0, face.Box.Y + face.Box.Height, photo.Width, photo.Height);
        Assert.Equal(0, With(detector => detector.MinNeighbors = face.Neighbors).Length);
        Assert.Equal(0, With(detector => detector.MinSize = (1, 2 * face.Box.Height)).Length);
        Assert.Equal(0, With(detector => detector.MaxSize = (face.Box.Width * 2 / 3, 1000)).Length);
        Assert.Equal(0, With(detector => detector.Region = elsewhere).Length);
        Assert.Equal(face, With(detector => (detector.Region, detector.Region) = (elsewhere, null)).Single());
        Assert.Equal(face, With(detector => detector.Threads = 3).Single());
        Assert.Equal(1, With(detector => (detector.MinNeighbors, detector.LargestOnly) = (0, true)).Length);
        Assert.That(
            With(detector => detector.ScaleFactor = 1.03).Any(found => found.Neighbors > face.Neighbors), "scale");
        Assert.That(!With(detector => detector.Equalize = true).Contains(face), "equalising changed nothing");
    }

    public static void TheDefaultsThatItReportsAreTheLibrarys()
    {
        using Detector detector = Inputs.FaceDetector();
        Assert.Equal((1.1, 3), (detector.ScaleFactor, detector.MinNeighbors));
        Array.ForEach(typeof(Detector).GetProperties(), option => option.SetValue(detector, option.GetValue(detector)));
        Assert.Equal(Inputs.Face(), detector.Detect(Inputs.Photo.Frame).ToArray().Single());
    }

    public static void VideoModeRemembersFramesUntilItIsReset()
    {
        var (photo, face) = (Inputs.Photo, Inputs.Face());
        using Detector detector = Inputs.FaceDetector();
        detector.VideoPeriod = 100;
        foreach (Action forget in new Action[] { detector.Reset, detector.ReleaseMemory })
        {
            detector.Reset();
            detector.Detect(new Frame(new byte[photo.Pixels.Length], photo.Width, photo.Height, photo.Format));
            Assert.That(!detector.Detect(photo.Frame).ToArray().Contains(face), "it searched the whole frame");
            forget();
            Assert.Equal(face, detector.Detect(photo.Frame).ToArray().Single());
        }
    }

    public static void ACropScoresByItsMargin()
    {
        var (picture, rings) = Rings.Scene(0);
        using Model model = TrainerTests.RingModel();
        using var detector = new Detector(model);
        double Score(int x, int y, int side) => detector.Score(
            new Frame(picture.Pixels.AsSpan(y * picture.Width + x), side, side, picture.Format, picture.Width));
        Assert.That(Score(rings[0].X, rings[0].Y, rings[0].Width) >= 0, "a ring was rejected");
        Assert.That(Score(0, 0, picture.Height) < 0, "the whole scene was accepted");
        Assert.Equal(double.NegativeInfinity, detector.Score(new Frame(new byte[900], 30, 30, PixelFormat.Gray)));
    }

    public static void AFrameLoopMakesNoGarbage()
    {
        Picture photo = Inputs.Photo;
        using Detector detector = Inputs.FaceDetector();
        Assert.NoGarbage(() =>
        {
            detector.Region = new Box(0, 0, photo.Width, photo.Height);
            Assert.That(photo.Frame.Shape.ToViewport(detector.Detect(photo.Frame)[0].Box).Width > 0, "no face");
        });
    }

    public static void BadInputThrowsWithTheCauseAndChangesNothing()
    {
        using Detector detector = Inputs.FaceDetector();
        Assert.Fails(Status.InvalidArgument, "scale factor", () => detector.ScaleFactor = double.NaN);
        Assert.Fails(
            Status.InvalidArgument, "99", () => detector.Detect(new Frame(new byte[99], 10, 10, PixelFormat.Gray)));
        Assert.Fails(
            Status.InvalidArgument, "stride", () => detector.Detect(new Frame(new byte[9], 3, 1, PixelFormat.Rgb, 3)));
        Assert.Fails(
            Status.InvalidArgument, "format", () => detector.Detect(new Frame(new byte[400], 10, 10, (PixelFormat)77)));
        Assert.Fails(Status.InvalidArgument, "", () => detector.Detect(default));
        Assert.Fails(
            Status.InvalidArgument, "orientation", () => new FrameShape(9, 9, (Orientation)16).ToUpright(default));
        Assert.Throws<ArgumentOutOfRangeException>("negative", () => detector.MinNeighbors = -1);
        Assert.Throws<ArgumentOutOfRangeException>("negative", () => detector.Region = new Box(-1, 0, 9, 9));
        Assert.Throws<ArgumentOutOfRangeException>(
            "stride", () => _ = new Frame(new byte[9], 3, 3, PixelFormat.Gray, -3));
        Assert.Throws<ArgumentNullException>(
            "pixels", () => Frame.FromPointer(IntPtr.Zero, 9, default, PixelFormat.Gray));
        Assert.Throws<ArgumentNullException>("model", () => new Detector(null!).Dispose());
        Assert.Equal((1.1, 3, null), (detector.ScaleFactor, detector.MinNeighbors, detector.Region));
        Assert.Equal(Inputs.Face(), detector.Detect(Inputs.Photo.Frame).ToArray().Single());
    }

    public static void ResultsOutliveTheDetectorAndCallsDoNot()
    {
        Detector detector = Inputs.FaceDetector();
        ReadOnlySpan<Detection> found = detector.Detect(Inputs.Photo.Frame);
        detector.Dispose();
        detector.Dispose();
        Assert.Equal(Inputs.Face(), found[0]);
        Assert.Throws<ObjectDisposedException>("", () => detector.Detect(Inputs.Photo.Frame));
    }

    public static void AnOverlappingCallIsBusyAndDisposeWaits()
    {
        Picture photo = Inputs.Photo;
        Detector detector = Inputs.FaceDetector();
        Status Try(Action call)
        {
            try
            {
                call();
                return Status.Ok;
            }
            catch (HaarBoostException failure)
            {
                return failure.Status;
            }
        }
        Task loop = Task.Run(() => Assert.Throws<ObjectDisposedException>("", () =>
        {
            while (Try(() => Assert.Equal(1, detector.Detect(photo.Frame).Length)) is Status.Ok or Status.Busy)
            {
            }
        }));
        Assert.Eventually(() => Try(detector.ReleaseMemory) == Status.Busy);
        detector.Dispose();
        loop.Wait();
    }

    public static void ModelsSaveLoadAndDescribeThemselves()
    {
        using Model face = Model.Face();
        using Model model = face.WithMinContrast(10);
        using Model dim = face.WithMinContrast(2.5f);
        Assert.Equal((FeatureKind.Haar, 2.5f), (dim.FeatureKind, dim.MinContrast));
        Assert.That(model.Describe().Contains($"{model.StageCount}") && model.Window.Width > 0, model.Describe());
        Inputs.WithPath(".xml", path =>
        {
            model.Save(path);
            Assert.Same(model.ToBytes(ModelFormat.OpenCvXml), File.ReadAllBytes(path));
            using Model loaded = Model.Load(path);
            Assert.Equal((model.Window, model.StageCount), (loaded.Window, loaded.StageCount));
            Assert.Throws<HaarBoostException>("contrast", () => dim.Save(path));
            Assert.Fails(Status.Io, path + "x", () => Model.Load(path + "x"));
            Assert.Throws<ArgumentException>("NUL", () => Model.Load(path + "\0x"));
        });
        using Model copy = Model.FromBytes(face.ToBytes());
        Assert.Same(face.ToBytes(), copy.ToBytes());
        Assert.Fails(Status.InvalidModel, "empty", () => Model.FromBytes(default));
    }
}
