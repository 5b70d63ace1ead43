using System;
using HaarBoost;

/// <summary>Generated scenes to train on: bright rings among rectangles and noise.</summary>
internal static class Rings
{
    private const int Width = 240, Height = 160;

    /// <summary>A scene with a ring in each of its three columns.</summary>
    public static (Picture Picture, Box[] Rings) Scene(int seed)
    {
        var random = new Random(seed);
        var pixels = new byte[Width * Height];
        Array.Fill(pixels, (byte)90);
        for (int count = 0; count < 60; count++)
        {
            var box = new Box(random.Next(Width), random.Next(Height), random.Next(3, 50), random.Next(3, 50));
            Paint(pixels, box, random.Next(20, 220), (x, y) => true);
        }

        var rings = new Box[3];
        for (int column = 0; column < rings.Length; column++)
        {
            int side = random.Next(28, 64);
            rings[column] = new Box(column * 80 + random.Next(80 - side), random.Next(Height - side), side, side);
            Paint(pixels, rings[column], random.Next(20, 90), (x, y) => x * x + y * y < 1);
            Paint(pixels, rings[column], random.Next(160, 230), (x, y) => x * x + y * y is > 0.25 and < 0.65);
        }

        for (int index = 0; index < pixels.Length; index++)
        {
            pixels[index] += (byte)random.Next(20);
        }
        return (new Picture(pixels, Width, Height, PixelFormat.Gray), rings);
    }

    // `inside` sees the box from -1 to 1 on both axes.
    private static void Paint(byte[] pixels, Box box, int gray, Func<double, double, bool> inside)
    {
        for (int y = box.Y; y < Math.Min(box.Y + box.Height, Height); y++)
        {
            for (int x = box.X; x < Math.Min(box.X + box.Width, Width); x++)
            {
                if (inside((2.0 * (x - box.X) + 1) / box.Width - 1, (2.0 * (y - box.Y) + 1) / box.Height - 1))
                {
                    pixels[y * Width + x] = (byte)gray;
                }
            }
        }
    }
}
