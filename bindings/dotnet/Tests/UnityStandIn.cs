// As much of Unity's API as the package uses, with Unity's signatures. The tests play the engine's part.
#pragma warning disable CS1591
using System;

namespace UnityEngine
{
    public class Object
    {
        public static void Destroy(Object target) => throw new NotSupportedException();
    }

    public class MonoBehaviour : Object
    {
        public T GetComponent<T>() => throw new NotSupportedException();
    }

    public class TextAsset : Object
    {
        public TextAsset(string text) => bytes = System.Text.Encoding.UTF8.GetBytes(text);

        public byte[] bytes { get; }
    }

    public class Texture : Object
    {
        public int width { get; set; }
        public int height { get; set; }
    }

    public sealed class WebCamTexture : Texture
    {
        public WebCamTexture(string deviceName, int requestedWidth, int requestedHeight) =>
            (width, height) = (requestedWidth, requestedHeight);

        public static WebCamDevice[] devices => throw new NotSupportedException();
        public bool didUpdateThisFrame { get; internal set; }
        public int videoRotationAngle { get; internal set; }
        public bool videoVerticallyMirrored { get; internal set; }
        internal Color32[] Pixels { get; set; } = Array.Empty<Color32>();

        public void Play() => throw new NotSupportedException();
        public void Stop() => throw new NotSupportedException();

        public Color32[] GetPixels32(Color32[] colors)
        {
            Assert.That(colors.Length == Pixels.Length, "the array must have the texture's size");
            Pixels.CopyTo(colors, 0);
            return colors;
        }
    }

    public struct Color32
    {
        public byte r, g, b, a;
    }

    public readonly struct Rect
    {
        public Rect(float x, float y, float width, float height) =>
            (this.x, this.y, this.width, this.height) = (x, y, width, height);

        public float x { get; }
        public float y { get; }
        public float width { get; }
        public float height { get; }
        public float yMax => y + height;
    }

    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }
    public sealed class RequireComponent : Attribute { public RequireComponent(Type requiredComponent) { } }
    public sealed class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public sealed class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }
    public sealed class MinAttribute : Attribute { public MinAttribute(float min) { } }

    // The rest only lets the sample compile.
    public enum UserAuthorization { WebCam = 1 }
    public sealed class WaitUntil { public WaitUntil(Func<bool> predicate) { } }
    public struct Vector3 { public Vector3(float x, float y, float z) { } }

    public struct Quaternion
    {
        public static Quaternion Euler(float x, float y, float z) => throw new NotSupportedException();
    }

    public struct WebCamDevice
    {
        public string name => throw new NotSupportedException();
        public bool isFrontFacing => throw new NotSupportedException();
    }

    public struct Matrix4x4
    {
        public static Matrix4x4 Translate(Vector3 vector) => throw new NotSupportedException();
        public static Matrix4x4 Scale(Vector3 vector) => throw new NotSupportedException();
        public static Matrix4x4 Rotate(Quaternion q) => throw new NotSupportedException();
        public static Matrix4x4 operator *(Matrix4x4 lhs, Matrix4x4 rhs) => throw new NotSupportedException();
    }

    public static class Application
    {
        public static object RequestUserAuthorization(UserAuthorization mode) => throw new NotSupportedException();
    }

    public static class Screen
    {
        public static int width => throw new NotSupportedException();
        public static int height => throw new NotSupportedException();
    }

    public static class GUI
    {
        public static Matrix4x4 matrix { get; set; }

        public static void DrawTexture(Rect position, Texture image) => throw new NotSupportedException();
        public static void Box(Rect position, string text) => throw new NotSupportedException();
    }
}
