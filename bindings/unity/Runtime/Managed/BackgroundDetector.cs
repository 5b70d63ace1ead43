#nullable enable
using System;
using System.Runtime.ExceptionServices;
using System.Threading;
using HaarBoost.Interop;

namespace HaarBoost
{
    /// <summary>
    /// Runs a detector on a thread of its own, for a loop that must not wait: <see cref="Submit"/> a frame when
    /// it is idle, and poll <see cref="TryCollect"/>. Use it from one thread. It calls no code of yours, and
    /// makes no garbage while the frames keep their size.
    /// </summary>
    public sealed class BackgroundDetector : IDisposable
    {
        private readonly Thread worker;
        private readonly AutoResetEvent wake = new(false);
        private volatile bool finished, disposed;

        // The worker owns these from `wake` until `finished`, and the caller at all other times.
        private byte[] pixels = Array.Empty<byte>();
        private (int Length, FrameShape Shape, PixelFormat Format, int Stride) job;
        private Detection[] results = Array.Empty<Detection>();
        private int resultCount;
        private ExceptionDispatchInfo? failure;

        /// <summary>Starts the thread, with a detector for this model.</summary>
        public BackgroundDetector(Model model)
        {
            Detector = new Detector(model);
            worker = new Thread(Work) { Name = "HaarBoost", IsBackground = true };
            worker.Start();
        }

        /// <summary>The detector. Change its options only while <see cref="IsIdle"/>.</summary>
        public Detector Detector { get; }

        /// <summary>False from <see cref="Submit"/> until that frame is collected.</summary>
        public bool IsIdle { get; private set; } = true;

        /// <summary>Copies a frame and starts to search it. You may reuse your buffer at once.</summary>
        /// <exception cref="InvalidOperationException">The previous frame has not been collected.</exception>
        public void Submit(in Frame frame)
        {
            ThrowIfDisposed();
            if (!IsIdle)
            {
                throw new InvalidOperationException("The previous frame has not been collected: check IsIdle.");
            }
            job = (Call.Copy(frame.Pixels, ref pixels).Length, frame.Shape, frame.Format, frame.Stride);
            IsIdle = false;
            wake.Set();
        }

        /// <summary>Takes the results if the search has ended, or throws what it threw. It never waits.</summary>
        /// <param name="found">The objects, which the next <see cref="Submit"/> overwrites.</param>
        /// <param name="shape">The shape of the frame that they lie in, which may not be the camera's now.</param>
        public bool TryCollect(out ReadOnlySpan<Detection> found, out FrameShape shape)
        {
            ThrowIfDisposed();
            found = default;
            shape = job.Shape;
            if (!finished)
            {
                return false;
            }
            (finished, IsIdle) = (false, true);
            failure?.Throw();
            found = new ReadOnlySpan<Detection>(results, 0, resultCount);
            return true;
        }

        /// <summary>Waits for a running search, ends the thread and frees the detector.</summary>
        public void Dispose()
        {
            if (disposed)
            {
                return;
            }
            disposed = true;
            wake.Set();
            worker.Join();
            wake.Dispose();
            Detector.Dispose();
        }

        private void Work()
        {
            while (wake.WaitOne() && !disposed)
            {
                try
                {
                    var frame = new Frame(pixels.AsSpan(0, job.Length), job.Shape, job.Format, job.Stride);
                    resultCount = Call.Copy(Detector.Detect(frame), ref results).Length;
                    failure = null;
                }
                catch (Exception exception)
                {
                    // Left on this thread, it would end the process.
                    failure = ExceptionDispatchInfo.Capture(exception);
                }
                finished = true;
            }
        }

        private void ThrowIfDisposed()
        {
            if (disposed)
            {
                throw new ObjectDisposedException(nameof(BackgroundDetector));
            }
        }
    }
}
