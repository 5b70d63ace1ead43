#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using UnityEngine;

namespace HaarBoost.Unity
{
    /// <summary>
    /// Finds objects in a playing WebCamTexture, off the main thread. Camera frames that arrive during a search
    /// are skipped. Changes to the options apply from the next frame.
    /// </summary>
    [AddComponentMenu("HaarBoost/Web Cam Detector")]
    public sealed class WebCamDetector : MonoBehaviour
    {
        /// <summary>A .json or OpenCV .xml model, read when the component is enabled. Null finds faces.</summary>
        [Tooltip("A .json or OpenCV .xml model. With none, the built-in face model is used.")]
        public TextAsset? model;

        /// <inheritdoc cref="Detector.ScaleFactor"/>
        [Tooltip("The ratio between searched sizes. Larger is faster and finds less."), Range(1.02f, 2f)]
        public double scaleFactor = 1.1;

        /// <inheritdoc cref="Detector.MinNeighbors"/>
        [Tooltip("Higher gives fewer false alarms and misses more."), Min(0)]
        public int minNeighbors = 3;

        /// <summary>The least width and height of an object, in the camera's pixels.</summary>
        [Tooltip("The least width and height of an object, in the camera's pixels. Larger is faster."), Min(0)]
        public int minSize;

        /// <inheritdoc cref="Detector.LargestOnly"/>
        [Tooltip("Finds only the largest object, which is faster.")]
        public bool largestOnly;

        /// <inheritdoc cref="Detector.VideoPeriod"/>
        [Tooltip("Above 1, follows known objects and spreads the full search over this many frames."), Min(0)]
        public int videoPeriod;

        /// <summary>How many threads search. The default of 1 leaves the other cores to the engine.</summary>
        [Tooltip("How many threads search. 0 takes every core, in competition with the engine."), Range(0, 16)]
        public int threads = 1;

        /// <summary>Whether you show the picture with left and right swapped. It moves <see cref="Rects"/>.</summary>
        [Tooltip("Set this if you show the picture with left and right swapped, as for a selfie.")]
        public bool mirror;

        private readonly List<Rect> rects = new();
        private readonly List<Detection> detections = new();
        private Color32[] pixels = Array.Empty<Color32>();
        private BackgroundDetector? background;

        /// <summary>Raised on the main thread for each frame searched, even if it holds no object.</summary>
        public event Action<WebCamDetector>? Detected;

        /// <summary>The camera. Starting and stopping it is up to you.</summary>
        public WebCamTexture? Source { get; set; }

        /// <summary>The latest objects in the upright picture, from (0, 0) at its bottom left to (1, 1).</summary>
        public IReadOnlyList<Rect> Rects => rects;

        /// <summary>The same objects with their scores, and boxes in the texture's own pixels.</summary>
        public IReadOnlyList<Detection> Detections => detections;

        private void OnEnable()
        {
            using Model loaded = model != null ? Model.FromBytes(model.bytes) : Model.Face();
            background = new BackgroundDetector(loaded);
        }

        // Unity also calls this before a domain reload and on quitting, so no thread outlives the scripts.
        private void OnDisable()
        {
            background?.Dispose();
            background = null;
            rects.Clear();
            detections.Clear();
        }

        private void Update()
        {
            if (background != null && background.TryCollect(out var found, out FrameShape shape))
            {
                Publish(found, mirror ? shape.Mirrored() : shape);
            }
            // A handler of Detected may have disabled the component.
            if (background is { IsIdle: true } && Source != null && Source.didUpdateThisFrame)
            {
                Submit(background, Source);
            }
        }

        private void Submit(BackgroundDetector to, WebCamTexture texture)
        {
            Detector detector = to.Detector;
            detector.ScaleFactor = scaleFactor;
            detector.MinNeighbors = minNeighbors;
            detector.MinSize = (minSize, minSize);
            detector.LargestOnly = largestOnly;
            detector.VideoPeriod = videoPeriod;
            detector.Threads = threads;

            var shape = FrameShape.OfWebCam(
                texture.width, texture.height, texture.videoRotationAngle, texture.videoVerticallyMirrored);
            Array.Resize(ref pixels, shape.Width * shape.Height);
            texture.GetPixels32(pixels);
            to.Submit(new Frame(MemoryMarshal.AsBytes(pixels.AsSpan()), shape, PixelFormat.Rgba));
        }

        private void Publish(ReadOnlySpan<Detection> found, FrameShape shown)
        {
            rects.Clear();
            detections.Clear();
            foreach (Detection detection in found)
            {
                var (x, y, width, height) = shown.ToViewport(detection.Box);
                rects.Add(new Rect(x, y, width, height));
                detections.Add(detection);
            }
            Detected?.Invoke(this);
        }
    }
}
