#nullable enable
using System;
using System.Runtime.InteropServices;
using HaarBoost.Interop;

namespace HaarBoost
{
    /// <summary>
    /// Boosted trees over your own features, with no pictures involved. It never changes, so any number of
    /// threads may share it.
    /// </summary>
    public sealed unsafe class Classifier : IDisposable
    {
        private readonly ClassifierHandle handle;

        private Classifier(ClassifierHandle handle) => this.handle = handle;

        /// <summary>The number of features in a sample.</summary>
        public int FeatureCount =>
            (int)Native.haarboost_classifier_get_feature_count(handle, out nuint count).Then(count);

        /// <summary>Trains a classifier.</summary>
        /// <param name="samples">One row of features for each label, row after row.</param>
        /// <param name="labels">1 for a positive sample, and 0 or -1 for a negative one.</param>
        /// <param name="options">Null for the defaults.</param>
        public static Classifier Train(
            ReadOnlySpan<double> samples, ReadOnlySpan<int> labels, BoostOptions? options = null)
        {
            nuint columns = Columns(samples, labels.Length);
            byte[] json = Call.Utf8(options?.ToString() ?? "{}");
            fixed (double* values = &MemoryMarshal.GetReference(samples))
            fixed (int* classes = &MemoryMarshal.GetReference(labels))
            {
                Native.haarboost_classifier_train(values, (nuint)labels.Length, columns, classes, json, out var made)
                    .Check();
                return new(made);
            }
        }

        /// <summary>Loads a file that <see cref="Save"/> wrote.</summary>
        public static Classifier Load(string path) =>
            new(Native.haarboost_classifier_load(Call.Path(path), out var loaded).Then(loaded));

        /// <summary>Loads the contents of such a file.</summary>
        public static Classifier FromBytes(ReadOnlySpan<byte> bytes)
        {
            fixed (byte* data = &MemoryMarshal.GetReference(bytes))
            {
                return new(Native.haarboost_classifier_load_bytes(data, (nuint)bytes.Length, out var made).Then(made));
            }
        }

        /// <summary>Judges samples. The prediction is positive where the margin is 0 or more.</summary>
        /// <param name="samples">One row of features for each margin, row after row.</param>
        /// <param name="margins">Receives the results.</param>
        public void Predict(ReadOnlySpan<double> samples, Span<double> margins)
        {
            nuint columns = samples.IsEmpty && margins.IsEmpty ? (nuint)FeatureCount : Columns(samples, margins.Length);
            fixed (double* values = &MemoryMarshal.GetReference(samples))
            fixed (double* results = &MemoryMarshal.GetReference(margins))
            {
                Native.haarboost_classifier_predict(handle, values, (nuint)margins.Length, columns, results).Check();
            }
        }

        /// <summary>The training error after each round.</summary>
        public double[] GetTrainingErrors()
        {
            // The array is the handle's, so another thread's Dispose must wait until it is copied.
            bool held = false;
            handle.DangerousAddRef(ref held);
            try
            {
                Native.haarboost_classifier_get_training_errors(handle, out double* errors, out nuint rounds).Check();
                return new ReadOnlySpan<double>(errors, (int)rounds).ToArray();
            }
            finally
            {
                handle.DangerousRelease();
            }
        }

        /// <summary>Saves the classifier as JSON. A failure leaves the old file.</summary>
        public void Save(string path) => Native.haarboost_classifier_save(handle, Call.Path(path)).Check();

        /// <summary>The contents of a file that <see cref="Save"/> would write.</summary>
        public byte[] ToBytes() => Native.haarboost_classifier_save_bytes(handle, out var bytes).Then(bytes).Take();

        /// <summary>Frees the classifier.</summary>
        public void Dispose() => handle.Dispose();

        private static nuint Columns(ReadOnlySpan<double> samples, int rows) => rows > 0 && samples.Length % rows == 0
            ? (nuint)(samples.Length / rows)
            : throw new ArgumentException($"{samples.Length} values do not make {rows} rows.", nameof(samples));
    }
}
