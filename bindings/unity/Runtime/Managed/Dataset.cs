#nullable enable
using System;
using System.Runtime.InteropServices;
using HaarBoost.Interop;

namespace HaarBoost
{
    /// <summary>
    /// The pictures to train on. It copies what it is given, and a failed call adds nothing. A call that overlaps
    /// another thread's adding throws with <see cref="Status.Busy"/>.
    /// </summary>
    public sealed unsafe class Dataset : IDisposable
    {
        /// <summary>An empty dataset for a model whose window has this size, such as 24 by 24.</summary>
        public Dataset(int width, int height)
        {
            Native.haarboost_dataset_new(
                (uint)Call.NotNegative(width, nameof(width)),
                (uint)Call.NotNegative(height, nameof(height)),
                out var made).Check();
            Handle = made;
        }

        internal DatasetHandle Handle { get; }

        /// <summary>How much it holds. A scene counts as a background, and each of its boxes as a positive.</summary>
        public (int Positives, int Negatives, int Backgrounds) Counts
        {
            get
            {
                Native.haarboost_dataset_get_counts(Handle, out var positives, out var negatives, out var backgrounds)
                    .Check();
                return ((int)positives, (int)negatives, (int)backgrounds);
            }
        }

        /// <summary>Adds a crop of the object. It may have any size, and is resized to the window.</summary>
        public void AddPositive(in Frame crop)
        {
            fixed (byte* first = &crop.First)
            {
                Native.haarboost_dataset_add_positive(Handle, crop.Pinned(first)).Check();
            }
        }

        /// <summary>Adds a crop that is not the object. It may have any size, and is resized to the window.</summary>
        public void AddNegative(in Frame crop)
        {
            fixed (byte* first = &crop.First)
            {
                Native.haarboost_dataset_add_negative(Handle, crop.Pinned(first)).Check();
            }
        }

        /// <summary>Adds a picture without the object, no smaller than the window, to search for mistakes.</summary>
        public void AddBackground(in Frame picture)
        {
            fixed (byte* first = &picture.First)
            {
                Native.haarboost_dataset_add_background(Handle, picture.Pinned(first)).Check();
            }
        }

        /// <summary>Adds a picture with a box on every object: those become positives, the rest background.</summary>
        public void AddScene(in Frame picture, ReadOnlySpan<Box> objects)
        {
            fixed (byte* first = &picture.First)
            fixed (Box* boxes = &MemoryMarshal.GetReference(objects))
            {
                Native.haarboost_dataset_add_scene(Handle, picture.Pinned(first), boxes, (nuint)objects.Length).Check();
            }
        }

        /// <summary>Adds only the boxes, as positives: for a picture in which some objects have no box.</summary>
        public void AddObjects(in Frame picture, ReadOnlySpan<Box> objects)
        {
            fixed (byte* first = &picture.First)
            fixed (Box* boxes = &MemoryMarshal.GetReference(objects))
            {
                Native.haarboost_dataset_add_objects(Handle, picture.Pinned(first), boxes, (nuint)objects.Length)
                    .Check();
            }
        }

        /// <summary>Frees the dataset. Trainers made from it go on working.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
