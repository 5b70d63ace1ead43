using System;
using System.IO;
using System.Text;
using System.Text.RegularExpressions;
using HaarBoost;

/// <summary>Pixels in an array. The library takes pixels, not files: a real program brings an image library.</summary>
internal sealed class Picture
{
    public Picture(byte[] pixels, int width, int height, PixelFormat format) =>
        (Pixels, Width, Height, Format) = (pixels, width, height, format);

    public byte[] Pixels { get; }
    public int Width { get; }
    public int Height { get; }
    public PixelFormat Format { get; }
    public Frame Frame => new(Pixels, Width, Height, Format);

    /// <summary>Reads a binary 8-bit PGM or PPM file.</summary>
    public static Picture Read(string path)
    {
        byte[] file = File.ReadAllBytes(path);
        const string gap = @"(?:\s|#.*\n)+";
        Match header = Regex.Match(
            Encoding.ASCII.GetString(file), $@"^P([56]){gap}(\d{{1,5}}){gap}(\d{{1,5}}){gap}255\s");
        if (!header.Success)
        {
            throw new IOException($"{path} is not a binary 8-bit PGM or PPM image");
        }
        int Number(int group) => int.Parse(header.Groups[group].Value);
        var pixels = file.AsSpan(header.Length).ToArray();
        return new Picture(pixels, Number(2), Number(3), Number(1) == 5 ? PixelFormat.Gray : PixelFormat.Rgb);
    }
}
