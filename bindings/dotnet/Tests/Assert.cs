using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using HaarBoost;

internal static class Assert
{
    public static void That(bool condition, string otherwise)
    {
        if (!condition)
        {
            throw new Exception(otherwise);
        }
    }

    public static void Equal<T>(T expected, T actual) =>
        That(EqualityComparer<T>.Default.Equals(expected, actual), $"expected {expected}, got {actual}");

    public static void Same<T>(IEnumerable<T> expected, IEnumerable<T> actual) => That(
        expected.SequenceEqual(actual),
        $"they differ. Missing: [{string.Join("; ", expected.Except(actual).Take(5))}]. "
        + $"Extra: [{string.Join("; ", actual.Except(expected).Take(5))}]");

    public static T Throws<T>(string words, Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T exception)
        {
            That(exception.Message.Contains(words), $"\"{exception.Message}\" does not say \"{words}\"");
            return exception;
        }
        throw new Exception($"no {typeof(T).Name} was thrown");
    }

    public static void Fails(Status status, string words, Action action) =>
        Equal(status, Throws<HaarBoostException>(words, action).Status);

    /// <summary>Polls. The limit only turns a hang into a failure.</summary>
    public static void Eventually(Func<bool> condition)
    {
        for (int tries = 0; !condition(); tries++)
        {
            That(tries < 60_000, "it never happened");
            Thread.Sleep(1);
        }
    }

    /// <summary>
    /// The first frames and the runtime's own threads may allocate, so one clean run of frames passes.
    /// </summary>
    public static void NoGarbage(Action frame)
    {
        long bytes = -1;
        for (int run = 0; run < 5 && bytes != 0; run++)
        {
            long before = Allocated();
            for (int count = 0; count < 50; count++)
            {
                frame();
            }
            bytes = Allocated() - before;
        }
        Equal(0, bytes);
    }

    // Mono can count only the calling thread's bytes.
#if NET
    private static long Allocated() => GC.GetTotalAllocatedBytes(precise: true);
#else
    private static long Allocated() => GC.GetAllocatedBytesForCurrentThread();
#endif
}
