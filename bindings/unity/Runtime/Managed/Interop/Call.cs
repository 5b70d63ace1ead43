#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace HaarBoost.Interop
{
    /// <summary>What goes into a native call and what comes out of it.</summary>
    internal static class Call
    {
        /// <summary>Throws on failure. The message is kept for each thread, so check at once.</summary>
        public static void Check(this Status status)
        {
            if (status != Status.Ok)
            {
                throw new HaarBoostException(status, Text(Native.haarboost_last_error()));
            }
        }

        /// <summary>The call's result, if it succeeded.</summary>
        public static T Then<T>(this Status status, T result)
        {
            status.Check();
            return result;
        }

        public static HaarBoostException Busy(string what) =>
            new(Status.Busy, $"the {what} is busy with another thread's call: give each thread its own");

        public static string Text(IntPtr text) => Marshal.PtrToStringUTF8(text)!;

        public static byte[] Utf8(string text) => Encoding.UTF8.GetBytes(text + '\0');

        /// <summary>A path for C, where a NUL would cut it short and name another file.</summary>
        public static byte[] Path(string path) => NotNull(path, nameof(path)).IndexOf('\0') < 0
            ? Utf8(path)
            : throw new ArgumentException("The path holds a NUL character.", nameof(path));

        /// <summary>C takes unsigned numbers, and would read a negative one as huge.</summary>
        public static int NotNegative(int value, string name) =>
            value >= 0 ? value : throw new ArgumentOutOfRangeException(name, value, "It must not be negative.");

        public static T NotNull<T>(T? value, string name) where T : class =>
            value ?? throw new ArgumentNullException(name);

        /// <summary>Copies into an array that is reused, and at least doubled when it is too short.</summary>
        public static ReadOnlySpan<T> Copy<T>(ReadOnlySpan<T> items, ref T[] buffer)
        {
            if (buffer.Length < items.Length)
            {
                buffer = new T[Math.Max(items.Length, 2 * buffer.Length)];
            }
            items.CopyTo(buffer);
            return new ReadOnlySpan<T>(buffer, 0, items.Length);
        }
    }
}
