#nullable enable
using System;
using System.Threading;
using HaarBoost.Interop;

namespace HaarBoost
{
    /// <summary>
    /// Finds a model's objects in frames. It serves one call at a time, from any thread; an overlapping call
    /// throws with <see cref="Status.Busy"/>. To detect on several threads at once, give each a detector.
    /// The options start at OpenCV's defaults, and a refused value changes nothing.
    /// </summary>
    public sealed unsafe class Detector : IDisposable
    {
        private readonly DetectorHandle handle;
        private readonly object gate = new();
        private Detection[] results = Array.Empty<Detection>();

        private double scaleFactor = 1.1;
        private int minNeighbors = 3;
        private (int Width, int Height) minSize, maxSize;
        private Box? region;
        private int threads, videoPeriod;
        private bool equalize, largestOnly;

        /// <summary>A detector that keeps its model alive, so you may dispose of yours.</summary>
        public Detector(Model model)
        {
            Native.haarboost_detector_new(Call.NotNull(model, nameof(model)).Handle, out handle).Check();
        }

        /// <summary>
        /// The ratio of each size searched to the one before, above 1. Larger is faster and finds less.
        /// </summary>
        /// <value>1.1 by default.</value>
        public double ScaleFactor
        {
            get => scaleFactor;
            set
            {
                using var turn = new Turn(gate);
                scaleFactor = Native.haarboost_detector_set_scale_factor(handle, value).Then(value);
            }
        }

        /// <summary>An object needs more than this many windows. 0 returns every window, ungrouped.</summary>
        /// <value>3 by default.</value>
        public int MinNeighbors
        {
            get => minNeighbors;
            set
            {
                using var turn = new Turn(gate);
                minNeighbors = Native.haarboost_detector_set_min_neighbors(handle, Unsigned(value)).Then(value);
            }
        }

        /// <summary>The smallest object to look for, measured in the upright picture.</summary>
        public (int Width, int Height) MinSize
        {
            get => minSize;
            set
            {
                using var turn = new Turn(gate);
                minSize = Native.haarboost_detector_set_min_size(handle, Unsigned(value.Width), Unsigned(value.Height))
                    .Then(value);
            }
        }

        /// <summary>The largest object to look for, measured in the upright picture. No limit if a side is 0.</summary>
        public (int Width, int Height) MaxSize
        {
            get => maxSize;
            set
            {
                using var turn = new Turn(gate);
                maxSize = Native.haarboost_detector_set_max_size(handle, Unsigned(value.Width), Unsigned(value.Height))
                    .Then(value);
            }
        }

        /// <summary>
        /// The part of the buffer to search, or null for all. Results count the whole buffer's pixels.
        /// </summary>
        public Box? Region
        {
            get => region;
            set
            {
                using var turn = new Turn(gate);
                Box box = value.GetValueOrDefault();
                region = Native.haarboost_detector_set_region(handle, value.HasValue ? &box : null).Then(value);
            }
        }

        /// <summary>How many threads search, the caller's included. 0, the default, means one for each core.</summary>
        public int Threads
        {
            get => threads;
            set
            {
                using var turn = new Turn(gate);
                threads = Native.haarboost_detector_set_threads(handle, Unsigned(value)).Then(value);
            }
        }

        /// <summary>Whether to equalise the histogram first, as OpenCV's equalizeHist does.</summary>
        public bool Equalize
        {
            get => equalize;
            set
            {
                using var turn = new Turn(gate);
                equalize = Native.haarboost_detector_set_equalize(handle, value ? 1 : 0).Then(value);
            }
        }

        /// <summary>
        /// Whether to return only the largest object, searching from large to small and stopping early.
        /// </summary>
        public bool LargestOnly
        {
            get => largestOnly;
            set
            {
                using var turn = new Turn(gate);
                largestOnly = Native.haarboost_detector_set_largest_only(handle, value ? 1 : 0).Then(value);
            }
        }

        /// <summary>
        /// Above 1, turns on video mode: each call searches near the previous frame's objects, and the full
        /// search is spread over this many frames, within which a new object is found.
        /// </summary>
        public int VideoPeriod
        {
            get => videoPeriod;
            set
            {
                using var turn = new Turn(gate);
                videoPeriod = Native.haarboost_detector_set_video_period(handle, Unsigned(value)).Then(value);
            }
        }

        /// <summary>Finds the objects in a frame. One that is smaller than the model's window has none.</summary>
        /// <returns>
        /// The detector's own array, which the next call overwrites, so that a frame loop makes no garbage. Call
        /// <c>ToArray()</c> to keep the results.
        /// </returns>
        /// <exception cref="HaarBoostException">The pixels are too few for the frame, or memory ran out.</exception>
        public ReadOnlySpan<Detection> Detect(in Frame frame)
        {
            using var turn = new Turn(gate);
            Detection* found;
            nuint count;
            fixed (byte* first = &frame.First)
            {
                Native.haarboost_detector_detect(handle, frame.Pinned(first), out found, out count).Check();
            }
            // A copy, because a span over native memory would dangle once the detector is freed.
            var copy = Call.Copy(new ReadOnlySpan<Detection>(found, (int)count), ref results);
            GC.KeepAlive(handle);
            return copy;
        }

        /// <summary>Judges one crop, resized to the model's window. The options play no part.</summary>
        /// <returns>
        /// The margin of the last stage reached: the model accepts the crop at 0 or more. Negative infinity
        /// for a crop that is too flat to judge.
        /// </returns>
        public double Score(in Frame crop)
        {
            using var turn = new Turn(gate);
            fixed (byte* first = &crop.First)
            {
                return Native.haarboost_detector_score(handle, crop.Pinned(first), out double margin).Then(margin);
            }
        }

        /// <summary>Forgets the frames that video mode has seen, as after a cut or a change of camera.</summary>
        public void Reset()
        {
            using var turn = new Turn(gate);
            Native.haarboost_detector_reset(handle).Check();
        }

        /// <summary>Gives back the scratch memory and the worker threads, and resets video mode.</summary>
        public void ReleaseMemory()
        {
            using var turn = new Turn(gate);
            Native.haarboost_detector_release_memory(handle).Check();
            results = Array.Empty<Detection>();
        }

        /// <summary>Waits for another thread's call to end, then frees the detector.</summary>
        public void Dispose()
        {
            lock (gate)
            {
                handle.Dispose();
            }
        }

        private static uint Unsigned(int value) => (uint)Call.NotNegative(value, nameof(value));

        /// <summary>
        /// Keeps other threads out until the results are copied. The library's own guard ends when it returns.
        /// </summary>
        private readonly ref struct Turn
        {
            private readonly object gate;

            public Turn(object gate) => this.gate = Monitor.TryEnter(gate) ? gate : throw Call.Busy("detector");

            public void Dispose() => Monitor.Exit(gate);
        }
    }
}
