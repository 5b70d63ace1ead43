#nullable enable
using System;
using System.Runtime.InteropServices;

namespace HaarBoost.Interop
{
    /// <summary>haarboost_image.</summary>
    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct Image
    {
        public byte* Data;
        public nuint Length;
        public uint Width;
        public uint Height;
        public nuint Stride;
        public PixelFormat Format;
        public Orientation Orientation;
    }

    /// <summary>
    /// The calls of haarboost.h. Everything but the handles is blittable and nothing calls back, so IL2CPP and
    /// other ahead-of-time compilers can bind them. Text is UTF-8 that ends in a NUL.
    /// </summary>
    internal static unsafe class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        // iOS links the static library into the player.
        private const string Name = "__Internal";
#else
        private const string Name = "haarboost";
#endif
        private const CallingConvention C = CallingConvention.Cdecl;

        [DllImport(Name, CallingConvention = C)]
        public static extern uint haarboost_abi_version();
        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr haarboost_version();
        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr haarboost_last_error();

        [DllImport(Name, CallingConvention = C)]
        public static extern byte* haarboost_bytes_data(BytesHandle bytes);
        [DllImport(Name, CallingConvention = C)]
        public static extern nuint haarboost_bytes_length(BytesHandle bytes);
        [DllImport(Name, CallingConvention = C)]
        public static extern void haarboost_bytes_free(IntPtr bytes);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_rect_to_upright(
            in Box rect, uint width, uint height, Orientation orientation, out Box upright);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_rect_to_buffer(
            in Box upright, uint width, uint height, Orientation orientation, out Box rect);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_model_load_face(out ModelHandle model);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_model_load(byte[] path, out ModelHandle model);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_model_load_bytes(byte* data, nuint length, out ModelHandle model);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_model_save(ModelHandle model, byte[] path, ModelFormat format);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_model_save_bytes(
            ModelHandle model, ModelFormat format, out BytesHandle bytes);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_model_get_window(ModelHandle model, out uint width, out uint height);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_model_get_stage_count(ModelHandle model, out uint count);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_model_get_feature_kind(ModelHandle model, out FeatureKind kind);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_model_get_min_contrast(ModelHandle model, out float contrast);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_model_with_min_contrast(
            ModelHandle model, float contrast, out ModelHandle copy);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_model_describe(ModelHandle model, out BytesHandle json);
        [DllImport(Name, CallingConvention = C)]
        public static extern void haarboost_model_free(IntPtr model);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_detector_new(ModelHandle model, out DetectorHandle detector);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_detector_detect(
            DetectorHandle detector, in Image image, out Detection* detections, out nuint count);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_detector_score(
            DetectorHandle detector, in Image image, out double margin);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_detector_set_scale_factor(DetectorHandle detector, double factor);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_detector_set_min_neighbors(DetectorHandle detector, uint neighbors);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_detector_set_min_size(DetectorHandle detector, uint width, uint height);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_detector_set_max_size(DetectorHandle detector, uint width, uint height);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_detector_set_region(DetectorHandle detector, Box* region);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_detector_set_threads(DetectorHandle detector, uint threads);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_detector_set_equalize(DetectorHandle detector, int enabled);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_detector_set_largest_only(DetectorHandle detector, int enabled);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_detector_set_video_period(DetectorHandle detector, uint frames);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_detector_reset(DetectorHandle detector);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_detector_release_memory(DetectorHandle detector);
        [DllImport(Name, CallingConvention = C)]
        public static extern void haarboost_detector_free(IntPtr detector);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_dataset_new(uint width, uint height, out DatasetHandle dataset);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_dataset_add_positive(DatasetHandle dataset, in Image image);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_dataset_add_negative(DatasetHandle dataset, in Image image);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_dataset_add_background(DatasetHandle dataset, in Image image);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_dataset_add_scene(
            DatasetHandle dataset, in Image image, Box* boxes, nuint count);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_dataset_add_objects(
            DatasetHandle dataset, in Image image, Box* boxes, nuint count);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_dataset_get_counts(
            DatasetHandle dataset, out nuint positives, out nuint negatives, out nuint backgrounds);
        [DllImport(Name, CallingConvention = C)]
        public static extern void haarboost_dataset_free(IntPtr dataset);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_trainer_new(
            DatasetHandle dataset, byte[] options, out TrainerHandle trainer);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_trainer_resume(
            DatasetHandle dataset, byte[] options, byte[] path, out TrainerHandle trainer);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_trainer_step(TrainerHandle trainer, out TrainProgress progress);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_trainer_cancel(TrainerHandle trainer);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_trainer_get_progress(TrainerHandle trainer, out TrainProgress progress);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_trainer_describe(TrainerHandle trainer, out BytesHandle json);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_trainer_make_model(TrainerHandle trainer, out ModelHandle model);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_trainer_save_checkpoint(TrainerHandle trainer, byte[] path);
        [DllImport(Name, CallingConvention = C)]
        public static extern void haarboost_trainer_free(IntPtr trainer);

        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_classifier_train(
            double* samples, nuint rows, nuint columns, int* labels, byte[] options, out ClassifierHandle classifier);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_classifier_load(byte[] path, out ClassifierHandle classifier);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_classifier_load_bytes(
            byte* data, nuint length, out ClassifierHandle classifier);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_classifier_save(ClassifierHandle classifier, byte[] path);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_classifier_save_bytes(ClassifierHandle classifier, out BytesHandle bytes);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_classifier_predict(
            ClassifierHandle classifier, double* samples, nuint rows, nuint columns, double* margins);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_classifier_get_feature_count(
            ClassifierHandle classifier, out nuint count);
        [DllImport(Name, CallingConvention = C)]
        public static extern Status haarboost_classifier_get_training_errors(
            ClassifierHandle classifier, out double* errors, out nuint rounds);
        [DllImport(Name, CallingConvention = C)]
        public static extern void haarboost_classifier_free(IntPtr classifier);
    }
}
