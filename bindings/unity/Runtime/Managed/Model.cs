#nullable enable
using System;
using System.Runtime.InteropServices;
using HaarBoost.Interop;

namespace HaarBoost
{
    /// <summary>How a model is saved.</summary>
    public enum ModelFormat : uint
    {
        /// <summary>OpenCV XML for a path that ends in ".xml", JSON for any other. Only for files.</summary>
        FromPath = 0,
        /// <summary>The library's own format, which holds every model as it is.</summary>
        Json = 1,
        /// <summary>
        /// A cascade that OpenCV loads. A model whose minimum contrast is not OpenCV's 10 is refused, because
        /// its results would change: accept that with <see cref="Model.WithMinContrast"/>.
        /// </summary>
        OpenCvXml = 2,
    }

    /// <summary>What a model's trees measure.</summary>
    public enum FeatureKind : uint
    {
        /// <summary>Haar features, upright or tilted.</summary>
        Haar = 0,
        /// <summary>Local binary patterns.</summary>
        Lbp = 1,
    }

    /// <summary>A trained cascade. It never changes, so any number of threads and detectors may share it.</summary>
    public sealed class Model : IDisposable
    {
        internal Model(ModelHandle handle) => Handle = handle;

        internal ModelHandle Handle { get; }

        /// <summary>The size that it was trained at, which is that of the smallest object that it finds.</summary>
        public (int Width, int Height) Window
        {
            get
            {
                Native.haarboost_model_get_window(Handle, out uint width, out uint height).Check();
                return ((int)width, (int)height);
            }
        }

        /// <summary>The number of stages that a window must pass.</summary>
        public int StageCount => (int)Native.haarboost_model_get_stage_count(Handle, out uint count).Then(count);

        /// <summary>Whether it is Haar or LBP.</summary>
        public FeatureKind FeatureKind => Native.haarboost_model_get_feature_kind(Handle, out var kind).Then(kind);

        /// <summary>The standard deviation, in gray levels, at or below which a window is too flat.</summary>
        public float MinContrast => Native.haarboost_model_get_min_contrast(Handle, out float value).Then(value);

        /// <summary>The frontal face model that is built into the library.</summary>
        public static Model Face() => new(Native.haarboost_model_load_face(out var model).Then(model));

        /// <summary>Loads our JSON, or an OpenCV cascade in the new or the old XML, told apart by content.</summary>
        /// <exception cref="HaarBoostException">The file cannot be read, or is no model.</exception>
        public static Model Load(string path) =>
            new(Native.haarboost_model_load(Call.Path(path), out var model).Then(model));

        /// <summary>Loads the contents of such a file.</summary>
        /// <exception cref="HaarBoostException">They are no model.</exception>
        public static unsafe Model FromBytes(ReadOnlySpan<byte> bytes)
        {
            fixed (byte* data = &MemoryMarshal.GetReference(bytes))
            {
                return new(Native.haarboost_model_load_bytes(data, (nuint)bytes.Length, out var model).Then(model));
            }
        }

        /// <summary>Saves the model. The file is replaced in one step, so a failure leaves the old one.</summary>
        public void Save(string path, ModelFormat format = ModelFormat.FromPath) =>
            Native.haarboost_model_save(Handle, Call.Path(path), format).Check();

        /// <summary>The contents of a file that <see cref="Save"/> would write.</summary>
        public byte[] ToBytes(ModelFormat format = ModelFormat.Json) =>
            Native.haarboost_model_save_bytes(Handle, format, out var bytes).Then(bytes).Take();

        /// <summary>A new model that differs only in its <see cref="MinContrast"/>.</summary>
        public Model WithMinContrast(float contrast) =>
            new(Native.haarboost_model_with_min_contrast(Handle, contrast, out var copy).Then(copy));

        /// <summary>What <c>haar info</c> shows, as a JSON object. Later versions may add keys.</summary>
        public string Describe() => Native.haarboost_model_describe(Handle, out var json).Then(json).TakeText();

        /// <summary>Frees the model. Detectors made from it go on working.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
