#nullable enable
using System;
using System.Threading;
using System.Threading.Tasks;
using HaarBoost.Interop;

namespace HaarBoost
{
    /// <summary>
    /// One training run. It keeps the pictures that its dataset had when it was made. It serves one call at a
    /// time, from any thread; an overlapping call throws with <see cref="Status.Busy"/>. A call that fails or is
    /// cancelled loses no finished step, and training can go on.
    /// </summary>
    public sealed class Trainer : IDisposable
    {
        private readonly TrainerHandle handle;
        private readonly object cancelling = new();
        private volatile bool disposed;

        /// <summary>Prepares to train.</summary>
        /// <exception cref="HaarBoostException">An option is out of range, or the data cannot give a model.</exception>
        public Trainer(Dataset dataset, TrainOptions? options = null) =>
            Native.haarboost_trainer_new(HandleOf(dataset), JsonOf(options), out handle).Check();

        private Trainer(TrainerHandle handle) => this.handle = handle;

        /// <summary>How far training has come.</summary>
        public TrainProgress Progress => Native.haarboost_trainer_get_progress(handle, out var now).Then(now);

        /// <summary>Goes on from a checkpoint, to the model that an unbroken run gives.</summary>
        /// <exception cref="HaarBoostException">
        /// The pictures or options are not the checkpoint's. Only the threads, stages and rounds may change.
        /// </exception>
        public static Trainer Resume(Dataset dataset, TrainOptions? options, string path) => new(
            Native.haarboost_trainer_resume(HandleOf(dataset), JsonOf(options), Call.Path(path), out var resumed)
                .Then(resumed));

        /// <summary>Trains to the end.</summary>
        /// <param name="progress">Told of each step, on the calling thread.</param>
        /// <param name="cancellationToken">Ends the call within about a second, even in the middle of a step.</param>
        /// <exception cref="OperationCanceledException">It was cancelled.</exception>
        public Model Run(IProgress<TrainProgress>? progress = null, CancellationToken cancellationToken = default)
        {
            TrainProgress now;
            do
            {
                now = Step(cancellationToken);
                progress?.Report(now);
            }
            while (now.Stop == StopReason.None);
            return ToModel();
        }

        /// <summary><see cref="Run"/> on a thread of its own.</summary>
        public Task<Model> RunAsync(
            IProgress<TrainProgress>? progress = null, CancellationToken cancellationToken = default) =>
            Task.Factory.StartNew(
                () => Run(progress, cancellationToken),
                cancellationToken,
                TaskCreationOptions.LongRunning,
                TaskScheduler.Default);

        /// <summary>Trains one stage or round. Once training has ended it does nothing.</summary>
        /// <exception cref="OperationCanceledException">It was cancelled.</exception>
        public TrainProgress Step(CancellationToken cancellationToken = default)
        {
            using var registration = cancellationToken.Register(Cancel);
            // A cancellation that came too late for an earlier step stops this one instead: then start again.
            while (!disposed)
            {
                cancellationToken.ThrowIfCancellationRequested();
                Status status = Native.haarboost_trainer_step(handle, out TrainProgress now);
                if (status != Status.Cancelled)
                {
                    return status.Then(now);
                }
            }
            throw new ObjectDisposedException(nameof(Trainer));
        }

        /// <summary>A model of the steps that are finished.</summary>
        /// <exception cref="HaarBoostException">None is.</exception>
        public Model ToModel() => new(Native.haarboost_trainer_make_model(handle, out var model).Then(model));

        /// <summary>Saves the finished steps for <see cref="Resume"/>. A failure leaves the old file.</summary>
        public void SaveCheckpoint(string path) =>
            Native.haarboost_trainer_save_checkpoint(handle, Call.Path(path)).Check();

        /// <summary>The progress in full, as a JSON object. Later versions may add keys.</summary>
        public string Describe() => Native.haarboost_trainer_describe(handle, out var json).Then(json).TakeText();

        /// <summary>
        /// Frees the trainer. A run on another thread ends with <see cref="ObjectDisposedException"/>.
        /// </summary>
        public void Dispose()
        {
            lock (cancelling)
            {
                if (!disposed)
                {
                    disposed = true;
                    Native.haarboost_trainer_cancel(handle).Check();
                    handle.Dispose();
                }
            }
        }

        private void Cancel()
        {
            lock (cancelling)
            {
                if (!disposed)
                {
                    Native.haarboost_trainer_cancel(handle).Check();
                }
            }
        }

        private static DatasetHandle HandleOf(Dataset dataset) => Call.NotNull(dataset, nameof(dataset)).Handle;

        private static byte[] JsonOf(TrainOptions? options) => Call.Utf8(options?.ToString() ?? "{}");
    }
}
