using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using HaarBoost;

/// <summary>The binding against include/haarboost.h and the library that is loaded.</summary>
internal static class AbiTests
{
    private static readonly Type Image = Interop("Image");

    private static readonly Dictionary<Type, string> CNames = new()
    {
        [typeof(void)] = "void",
        [typeof(byte)] = "uint8_t",
        [typeof(byte[])] = "char*",
        [typeof(int)] = "int32_t",
        [typeof(uint)] = "uint32_t",
        [typeof(nuint)] = "size_t",
        [typeof(float)] = "float",
        [typeof(double)] = "double",
        [typeof(Status)] = "haarboost_status",
        [typeof(Orientation)] = "haarboost_orientation",
        [typeof(PixelFormat)] = "haarboost_pixel_format",
        [typeof(ModelFormat)] = "haarboost_model_format",
        [typeof(FeatureKind)] = "haarboost_feature_kind",
        [typeof(Box)] = "haarboost_rect",
        [typeof(Detection)] = "haarboost_detection",
        [typeof(TrainProgress)] = "haarboost_progress",
        [Image] = "haarboost_image",
    };

    private static string Header => Regex.Replace(
        File.ReadAllText(Path.Combine(Inputs.Repository, "include/haarboost.h")), @"//.*|/\*[\s\S]*?\*/|\bconst\b", "");

    private static MethodInfo[] Imports => Interop("Native").GetMethods(BindingFlags.Public | BindingFlags.Static);

    public static void ImportsAreTheHeadersFunctions()
    {
        var declared = Regex.Matches(Header, @"(\w+[ *]+)(haarboost_\w+)\(([^)]*)\);")
            .Select(call => call.Groups[1].Value + call.Groups[2]
                + Regex.Replace($"({call.Groups[3]})", @"\w+(?=[,)])", ""))
            .Select(signature => Regex.Replace(signature, @"\s", ""))
            // Trainer.Run takes the steps itself, to report each.
            .Where(signature => !signature.Contains("haarboost_trainer_run("));
        var imported = Imports.Select(call =>
        {
            // A bare pointer is a C string on the way out, and a handle on its way to be freed.
            string result = call.ReturnType == typeof(IntPtr) ? "char*" : CName(call.ReturnType);
            var parameters = call.GetParameters().Select(parameter => parameter.ParameterType)
                .Select(type => type == typeof(IntPtr) ? call.Name.Replace("_free", "*") : CName(type));
            return $"{result}{call.Name}({string.Join(",", parameters)})";
        });
        Assert.Same(declared.OrderBy(text => text), imported.OrderBy(text => text));
    }

    public static void EveryImportIsExported()
    {
        Assert.That(Imports.Length > 50, "too few imports were found");
        Array.ForEach(Imports, Marshal.Prelink);
    }

    public static void EnumsAreTheHeadersConstants()
    {
        var declared = Regex.Matches(Header, @"#define HAARBOOST_(\w+) (\d+)")
            .Select(constant => $"{constant.Groups[1].Value.Replace("_", "")}={constant.Groups[2]}");
        var bound = new[]
            {
                (typeof(Status), "Error"), (typeof(PixelFormat), "Pixel"), (typeof(Orientation), ""),
                (typeof(ModelFormat), "Format"), (typeof(FeatureKind), "Feature"), (typeof(StopReason), "Stop"),
            }
            .SelectMany(
                kind => Enum.GetValues(kind.Item1).Cast<Enum>().Select(value => $"{kind.Item2}{value}={value:D}"))
            .Append($"AbiVersion={Library.AbiVersion}")
            .Select(text => text.Replace("ErrorOk", "Ok").ToUpperInvariant());
        Assert.Same(declared.OrderBy(text => text), bound.OrderBy(text => text));
    }

    public static void StructsHaveTheHeadersSizesAndOffsets()
    {
        Layout(typeof(Box), 16, "X 0, Y 4, Width 8, Height 12");
        Layout(typeof(Detection), 32, "Box 0, Neighbors 16, Score 20, LevelWeight 24");
        Layout(Image, 40, "Data 0, Length 8, Width 16, Height 20, Stride 24, Format 32, Orientation 36");
        Layout(
            typeof(TrainProgress),
            40,
            "Steps 0, StepLimit 4, Trees 8, Stop 12, HitRate 16, FalseAlarmRate 24, TrainingError 32");
    }

    public static void PackagesHaveTheLibrarysVersion()
    {
        Assert.Equal(Library.Version, typeof(Model).Assembly.GetName().Version!.ToString(3));
        string unity = File.ReadAllText(Path.Combine(Inputs.Repository, "bindings/unity/package.json"));
        Assert.That(unity.Contains($"\"version\": \"{Library.Version}\""), "package.json has another version");
    }

    private static void Layout(Type type, int size, string offsets)
    {
        FieldInfo[] fields = type.GetFields();
        Assert.Equal(size, Marshal.SizeOf(type));
        Assert.Equal(
            offsets, string.Join(", ", fields.Select(field => $"{field.Name} {Marshal.OffsetOf(type, field.Name)}")));

        string body = Regex.Match(Header, $@"\{{([^{{}}]*)\}} {CNames[type]};").Groups[1].Value;
        Assert.Same(
            Regex.Matches(body, @"\w+(?=;)").Select(name => name.Value.Replace("_", "").Replace("rect", "box")),
            fields.Select(field => field.Name.ToLowerInvariant()));
    }

    private static string CName(Type type) =>
        type.IsByRef || type.IsPointer ? CName(type.GetElementType()!) + "*"
        : type.IsSubclassOf(typeof(SafeHandle)) ? $"haarboost_{type.Name.Replace("Handle", "").ToLowerInvariant()}*"
        : CNames[type];

    private static Type Interop(string name) => typeof(Model).Assembly.GetType("HaarBoost.Interop." + name, true)!;
}
