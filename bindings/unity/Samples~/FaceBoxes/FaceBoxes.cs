#nullable enable
using System;
using System.Collections;
using HaarBoost;
using HaarBoost.Unity;
using UnityEngine;

/// <summary>Shows the camera with a box around each face. Add it to any GameObject and press Play.</summary>
[RequireComponent(typeof(WebCamDetector))]
public sealed class FaceBoxes : MonoBehaviour
{
    private WebCamDetector detector = null!;
    private WebCamTexture? webCam;

    private IEnumerator Start()
    {
        detector = GetComponent<WebCamDetector>();
        yield return Application.RequestUserAuthorization(UserAuthorization.WebCam);
        // A phone lists no camera until its owner has answered.
        yield return new WaitUntil(() => WebCamTexture.devices.Length > 0);

        WebCamDevice[] devices = WebCamTexture.devices;
        int front = Array.FindIndex(devices, device => device.isFrontFacing);
        webCam = new WebCamTexture(devices[Math.Max(front, 0)].name, 640, 480);
        webCam.Play();
        detector.Source = webCam;
        detector.mirror = front >= 0;
    }

    private void OnDestroy()
    {
        if (webCam != null)
        {
            webCam.Stop();
            Destroy(webCam);
        }
    }

    private void OnGUI()
    {
        if (webCam == null)
        {
            return;
        }
        var (width, height) = FrameShape
            .OfWebCam(webCam.width, webCam.height, webCam.videoRotationAngle, webCam.videoVerticallyMirrored)
            .UprightSize;
        float zoom = Math.Min((float)Screen.width / width, (float)Screen.height / height);

        // One unit is a camera pixel, and the origin is the middle of the screen.
        Matrix4x4 view = Matrix4x4.Translate(new Vector3(Screen.width / 2f, Screen.height / 2f, 0))
            * Matrix4x4.Scale(new Vector3(zoom, zoom, 1));
        GUI.matrix = view
            * Matrix4x4.Scale(new Vector3(detector.mirror ? -1 : 1, 1, 1))
            * Matrix4x4.Rotate(Quaternion.Euler(0, 0, webCam.videoRotationAngle))
            * Matrix4x4.Scale(new Vector3(1, webCam.videoVerticallyMirrored ? -1 : 1, 1));
        GUI.DrawTexture(new Rect(-webCam.width / 2f, -webCam.height / 2f, webCam.width, webCam.height), webCam);

        GUI.matrix = view;
        for (int index = 0; index < detector.Rects.Count; index++)
        {
            // Rects count upwards, and the GUI downwards.
            Rect face = detector.Rects[index];
            var (left, top) = ((face.x - 0.5f) * width, (0.5f - face.yMax) * height);
            GUI.Box(new Rect(left, top, face.width * width, face.height * height), "face");
        }
    }
}
