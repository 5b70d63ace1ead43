using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using HaarBoost;

/// <summary>The typed options against the Rust source that defines them.</summary>
internal static class OptionTests
{
    public static void TrainingOptionsHaveRustsNamesAndMeanings()
    {
        string docs = File.ReadAllText(Path.ChangeExtension(typeof(Model).Assembly.Location, ".xml"));
        var bound = typeof(TrainOptions).GetProperties().Select(option => (option.Name, FirstSentence(
            Regex.Match(docs, $@"P:{option.DeclaringType}\.{option.Name}"">\s*<summary>([^<]*)").Groups[1].Value)));
        Assert.Same(Members("struct", "TrainOptions").OrderBy(pair => pair), bound.OrderBy(pair => pair));
    }

    public static void BoostingOptionsHaveRustsNames() => Assert.Same(
        // That one stands for a target error of null.
        Members("struct", "BoostOptions").Select(field => field.Name).Append("AllRounds").OrderBy(name => name),
        typeof(BoostOptions).GetProperties().Select(option => option.Name).OrderBy(name => name));

    public static void EveryChoiceIsOffered()
    {
        foreach (Type type in new[] { typeof(Boosting), typeof(StartWeights), typeof(FeatureSet), typeof(SearchKind) })
        {
            Assert.Same(Members("enum", type.Name).Select(variant => variant.Name), Enum.GetNames(type));
        }
        foreach (Type type in new[] { typeof(Learner), typeof(Thresholds) })
        {
            Assert.Same(
                Members("enum", type.Name).Select(variant => variant.Name),
                type.GetMethods().Where(method => method.IsStatic).Select(method => method.Name.Replace("get_", "")));
        }
    }

    /// <summary>The fields or variants of a Rust type in PascalCase, each with the start of its doc comment.</summary>
    private static IEnumerable<(string Name, string Meaning)> Members(string kind, string type)
    {
        string body = Directory.GetFiles(Path.Combine(Inputs.Repository, "src"), "*.rs", SearchOption.AllDirectories)
            .Select(path => Regex.Match(File.ReadAllText(path), $@"\npub {kind} {type} \{{([\s\S]*?)\n\}}"))
            .Single(match => match.Success).Groups[1].Value;
        return Regex.Matches(body, @"((?:\s*///.*)+)(?:\s*#.*)*\n\s*(?:pub )?(\w+)").Select(member => (
            Regex.Replace(member.Groups[2].Value, "(?:^|_)(.)", start => start.Groups[1].Value.ToUpperInvariant()),
            FirstSentence(Regex.Replace(member.Groups[1].Value, "///|`", ""))));
    }

    private static string FirstSentence(string text) =>
        Regex.Replace(text, @"\s+", " ").Trim().TrimEnd('.').Split(". ")[0];
}
