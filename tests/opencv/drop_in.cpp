// How the drop-in behaves as an object. It is linked with OpenCV's core module alone, version 4 or 5.
//
//   drop_in CASCADE.xml SCRATCH.xml
#include <haarboost_opencv.hpp>

#include <future>

using haarboost::CascadeClassifier;

namespace {

template <class Call> void expect_exception(const std::string &text, Call call) {
    std::string message = "no exception";
    try {
        call();
    } catch (const cv::Exception &exception) {
        message = exception.err;
    }
    if (message.find(text) == std::string::npos)
        CV_Error(cv::Error::StsAssert, "not '" + text + "' but: " + message);
}

std::vector<cv::Rect> detect(CascadeClassifier &classifier, cv::InputArray image, double scale_factor = 1.1) {
    std::vector<cv::Rect> boxes(1);
    classifier.detectMultiScale(image, boxes, scale_factor, 0);
    return boxes;
}

} // namespace

int main(int argc, char **argv) {
    CV_Assert(argc == 3);
    cv::Mat noise(150, 200, CV_8UC3);
    cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 256);

    CascadeClassifier classifier;
    CV_Assert(classifier.empty());
    expect_exception("no cascade is loaded", [&] { detect(classifier, noise); });
    CV_Assert(classifier.load(argv[1]) && classifier.lastError().empty() && !classifier.isOldFormatCascade());
    const auto expected = detect(classifier, noise);
    CV_Assert(!expected.empty());

    cv::UMat unified;
    noise.copyTo(unified);
    CV_Assert(detect(classifier, unified) == expected);
    CV_Assert(detect(classifier, cv::Mat()).empty() && detect(classifier, noise.row(0)).empty());
    expect_exception("CV_16UC1", [&] { detect(classifier, cv::Mat::zeros(50, 50, CV_16U)); });
    expect_exception("CV_8UC2", [&] { detect(classifier, cv::Mat::zeros(50, 50, CV_8UC2)); });
    expect_exception("scale", [&] { detect(classifier, noise, 1.0); });

    CascadeClassifier copy = classifier;
    CV_Assert(!classifier.load("no such file.xml") && classifier.empty());
    CV_Assert(classifier.lastError().find("no such file.xml") != std::string::npos);
    expect_exception("no such file.xml", [&] { detect(classifier, noise); });
    classifier = copy;

    for (const int threads : {1, 3}) {
        cv::setNumThreads(threads);
        std::vector<std::future<std::vector<cv::Rect>>> calls;
        for (CascadeClassifier *shared : {&classifier, &classifier, &copy, &copy}) {
            calls.push_back(std::async(std::launch::async, [&, shared] { return detect(*shared, noise); }));
        }
        for (auto &call : calls) CV_Assert(call.get() == expected);
    }

    CV_Assert(CascadeClassifier::convert(argv[1], argv[2]) &&
              !CascadeClassifier::convert("missing.xml", argv[2]));
    CascadeClassifier converted(argv[2]);
    CV_Assert(detect(converted, noise) == expected);
}
