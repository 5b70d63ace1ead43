#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace HaarBoost.Interop
{
    /// <summary>Owns a native object, which is freed once, and never during a call that was given it.</summary>
    internal abstract class Handle : SafeHandle
    {
        protected Handle() : base(IntPtr.Zero, ownsHandle: true)
        {
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected abstract void Free();

        protected override bool ReleaseHandle()
        {
            Free();
            return true;
        }
    }

    internal sealed class ModelHandle : Handle
    {
        protected override void Free() => Native.haarboost_model_free(handle);
    }

    internal sealed class DetectorHandle : Handle
    {
        protected override void Free() => Native.haarboost_detector_free(handle);
    }

    internal sealed class DatasetHandle : Handle
    {
        protected override void Free() => Native.haarboost_dataset_free(handle);
    }

    internal sealed class TrainerHandle : Handle
    {
        protected override void Free() => Native.haarboost_trainer_free(handle);
    }

    internal sealed class ClassifierHandle : Handle
    {
        protected override void Free() => Native.haarboost_classifier_free(handle);
    }

    internal sealed class BytesHandle : Handle
    {
        /// <summary>Copies the bytes and frees them.</summary>
        public unsafe byte[] Take()
        {
            using (this)
            {
                int length = checked((int)Native.haarboost_bytes_length(this));
                return new ReadOnlySpan<byte>(Native.haarboost_bytes_data(this), length).ToArray();
            }
        }

        public string TakeText() => Encoding.UTF8.GetString(Take());

        protected override void Free() => Native.haarboost_bytes_free(handle);
    }
}
