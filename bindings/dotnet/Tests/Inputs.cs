using System;
using System.IO;
using System.Linq;
using HaarBoost;

/// <summary>What the tests work on.</summary>
internal static class Inputs
{
    public static string[] Arguments { get; set; } = Array.Empty<string>();

    public static string Repository => Arguments[0];
    public static string[] OutputOfC => File.ReadAllLines(Arguments[1]);
    public static string[] ModelPaths => Arguments.Skip(3).ToArray();

    /// <summary>An RGB photo with one face, off centre, and sides that differ.</summary>
    public static Picture Photo => Picture.Read(Arguments[2]);

    /// <summary>One of OpenCV's, whose boxes stay the same when the built-in model is retrained.</summary>
    public static string FaceCascade => ModelPaths[1];

    public static Detector FaceDetector()
    {
        using Model model = Model.Load(FaceCascade);
        return new Detector(model);
    }

    public static Detection Face()
    {
        using Detector detector = FaceDetector();
        return detector.Detect(Photo.Frame).ToArray().Single();
    }

    /// <summary>The RGB buffer that `orientation` makes into `upright`, made without the library.</summary>
    public static Picture Stored(Picture upright, Orientation orientation)
    {
        Picture picture = upright;
        if (orientation.HasFlag(Orientation.Mirror))
        {
            picture = Remap(picture, picture.Width, picture.Height, (x, y, width, _) => (width - 1 - x, y));
        }
        for (uint turn = 0; turn < ((uint)orientation & 3); turn++)
        {
            picture = Remap(picture, picture.Height, picture.Width, (x, y, _, height) => (height - 1 - y, x));
        }
        return orientation.HasFlag(Orientation.BottomUp)
            ? Remap(picture, picture.Width, picture.Height, (x, y, _, height) => (x, height - 1 - y))
            : picture;
    }

    /// <summary>Runs `use` with the path of a file, not ASCII, in a folder that is removed afterwards.</summary>
    public static void WithPath(string extension, Action<string> use)
    {
        var folder = Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), Path.GetRandomFileName()));
        try
        {
            use(Path.Combine(folder.FullName, "modèle 顔" + extension));
        }
        finally
        {
            folder.Delete(recursive: true);
        }
    }

    private static Picture Remap(Picture from, int width, int height, Func<int, int, int, int, (int X, int Y)> source)
    {
        var pixels = new byte[3 * width * height];
        for (int index = 0; index < width * height; index++)
        {
            var (x, y) = source(index % width, index / width, width, height);
            Array.Copy(from.Pixels, 3 * (y * from.Width + x), pixels, 3 * index, 3);
        }
        return new Picture(pixels, width, height, PixelFormat.Rgb);
    }
}
