using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;
using HaarBoost;
using HaarBoost.Unity;
using UnityEngine;

internal static class UnityTests
{
    private const BindingFlags Hidden = BindingFlags.NonPublic | BindingFlags.Instance;

    private static TextAsset FaceAsset => new(File.ReadAllText(Inputs.FaceCascade, Encoding.UTF8));

    public static void EveryWayToHoldAPhoneGivesTheSameRect()
    {
        var (photo, face) = (Inputs.Photo, Inputs.Face().Box);
        float left = (float)face.X / photo.Width, right = (float)(photo.Width - face.X - face.Width) / photo.Width;
        float bottom = (float)(photo.Height - face.Y - face.Height) / photo.Height;
        using var engine = new Engine(new WebCamDetector { model = FaceAsset });
        for (int way = 0; way < 16; way++)
        {
            engine.Component.Source = Camera(photo, angle: way % 4 * 90, flipped: (way & 4) != 0);
            engine.Component.mirror = way >= 8;
            engine.PlayOneCameraFrame();
            Rect rect = engine.Component.Rects.Single();
            Assert.Equal((way >= 8 ? right : left, bottom), (rect.x, rect.y));
            Assert.Equal(
                ((float)face.Width / photo.Width, (float)face.Height / photo.Height), (rect.width, rect.height));
        }
    }

    public static void WithoutAModelItFindsFacesAndFollowsItsOptions()
    {
        using var engine = new Engine(new WebCamDetector { minNeighbors = 0, scaleFactor = 1.2 });
        engine.Component.Source = Camera(Inputs.Photo, 0, flipped: true);
        engine.PlayOneCameraFrame();
        using Model model = Model.Face();
        using var detector = new Detector(model) { MinNeighbors = 0, ScaleFactor = 1.2 };
        Assert.Same(detector.Detect(Inputs.Photo.Frame).ToArray(), engine.Component.Detections);
        Assert.That(engine.Component.Rects.Count > 1, "too few windows");

        engine.Component.minSize = 150;
        engine.PlayOneCameraFrame();
        Assert.Equal(0, engine.Component.Rects.Count);
        Assert.Fails(
            Status.InvalidModel, "", () => new Engine(new WebCamDetector { model = new TextAsset("hello") }).Dispose());
    }

    public static void TheComponentMakesNoGarbage()
    {
        using var engine = new Engine(new WebCamDetector { model = FaceAsset });
        engine.Component.Source = Camera(Inputs.Photo, 90, flipped: false);
        Assert.NoGarbage(engine.PlayOneCameraFrame);
        Assert.Equal(1, engine.Component.Rects.Count);
    }

    public static void DisablingEndsTheThreadEvenFromAHandlerOrDuringASearch()
    {
        var component = new WebCamDetector { Source = Camera(Inputs.Photo, 0, flipped: false) };
        foreach (bool fromHandler in new[] { false, true })
        {
            var engine = new Engine(component);
            var worker = Field<Thread>(Field<BackgroundDetector>(component, "background"), "worker");
            component.Source.didUpdateThisFrame = true;
            engine.Update();
            if (fromHandler)
            {
                component.Detected += _ => engine.Dispose();
                Assert.Eventually(() => engine.Update() > 0);
            }
            else
            {
                engine.Dispose();
            }
            Assert.Equal((false, 0), (worker.IsAlive, component.Rects.Count));
        }
    }

    public static void ABackgroundSearchCopiesItsFrameAndPassesOnErrors()
    {
        Picture photo = Inputs.Photo;
        using Model model = Model.Load(Inputs.FaceCascade);
        using var background = new BackgroundDetector(model);
        Detection[] Collect()
        {
            Detection[]? kept = null;
            Assert.Eventually(
                () => (kept = background.TryCollect(out var found, out _) ? found.ToArray() : null) != null);
            return kept!;
        }
        background.Submit(new Frame(new byte[99], 10, 10, PixelFormat.Gray));
        Assert.Fails(Status.InvalidArgument, "99", () => Collect());

        background.Submit(photo.Frame);
        Array.Clear(photo.Pixels, 0, photo.Pixels.Length);
        Assert.Throws<InvalidOperationException>("IsIdle", () => background.Submit(photo.Frame));
        Assert.Equal(Inputs.Face(), Collect().Single());
        Assert.That(!background.TryCollect(out _, out _), "it was collected twice");
        background.Dispose();
        Assert.Throws<ObjectDisposedException>("", () => background.Submit(photo.Frame));
    }

    public static void AnglesAreQuarterTurnsEitherWay()
    {
        Assert.Equal(Orientation.Rotate270 | Orientation.BottomUp, FrameShape.OfWebCam(4, 3, -90, false).Orientation);
        Assert.Equal(Orientation.Upright, FrameShape.OfWebCam(4, 3, 360, true).Orientation);
        Assert.Throws<ArgumentOutOfRangeException>("90", () => FrameShape.OfWebCam(4, 3, 45, false));
    }

    // Unity ignores a file without a .meta in a package that it cannot write to.
    public static void EveryAssetHasAMetaFileWithItsOwnGuid()
    {
        string[] entries = Directory.GetFileSystemEntries(
            Path.Combine(Inputs.Repository, "bindings/unity"), "*", SearchOption.AllDirectories);
        string[] metas = entries.Where(path => path.EndsWith(".meta", StringComparison.Ordinal)).ToArray();
        var assets = entries.Except(metas).Where(path => !Regex.IsMatch(path, @"Samples~(.\w+)?$"));
        Assert.Same(assets.Select(path => path + ".meta").OrderBy(path => path), metas.OrderBy(path => path));
        var guids = metas.Select(path => Regex.Match(File.ReadAllText(path), @"guid: [0-9a-f]{32}\s").Value);
        Assert.Equal(metas.Length, guids.Where(guid => guid != "").Distinct().Count());
    }

    // What a camera gives if its picture, after any flip, needs turning clockwise by `angle`.
    private static WebCamTexture Camera(Picture upright, int angle, bool flipped)
    {
        Picture stored = Inputs.Stored(upright, (Orientation)(angle / 90) | (flipped ? 0 : Orientation.BottomUp));
        byte[] rgb = stored.Pixels;
        return new WebCamTexture("", stored.Width, stored.Height)
        {
            videoRotationAngle = angle,
            videoVerticallyMirrored = flipped,
            Pixels = Enumerable.Range(0, rgb.Length / 3)
                .Select(at => new Color32 { r = rgb[3 * at], g = rgb[3 * at + 1], b = rgb[3 * at + 2], a = 255 })
                .ToArray(),
        };
    }

    private static T Field<T>(object owner, string name) => (T)owner.GetType().GetField(name, Hidden)!.GetValue(owner)!;

    /// <summary>Sends a component the messages that Unity would, from enabling it to disabling it.</summary>
    private sealed class Engine : IDisposable
    {
        private readonly Action update;
        private int events;

        public Engine(WebCamDetector component)
        {
            Component = component;
            update = Message("Update");
            component.Detected += _ => events++;
            Message("OnEnable")();
        }

        public WebCamDetector Component { get; }

        /// <summary>Returns how many times it has raised Detected so far.</summary>
        public int Update()
        {
            update();
            return events;
        }

        public void PlayOneCameraFrame()
        {
            Component.Source!.didUpdateThisFrame = true;
            int before = Update();
            Component.Source.didUpdateThisFrame = false;
            for (int tries = 0; Update() == before; tries++)
            {
                Assert.That(tries < 60_000, "no result came");
                Thread.Sleep(1);
            }
        }

        public void Dispose() => Message("OnDisable")();

        private Action Message(string name) =>
            (Action)typeof(WebCamDetector).GetMethod(name, Hidden)!.CreateDelegate(typeof(Action), Component);
    }
}
