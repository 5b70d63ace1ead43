#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text.RegularExpressions;

namespace HaarBoost.Interop
{
    /// <summary>
    /// Writes options as a JSON object, because Unity has no JSON library that leaves unset values out. Each name
    /// is a property's, which becomes its key in snake_case.
    /// </summary>
    internal sealed class Json
    {
        private readonly List<string> members = new();

        public Json Add(string name, object? value)
        {
            string? text = value switch
            {
                null => null,
                bool flag => flag ? "true" : "false",
                int count => Call.NotNegative(count, name).ToString(CultureInfo.InvariantCulture),
                ulong number => number.ToString(CultureInfo.InvariantCulture),
                double number when double.IsFinite(number) => number.ToString("G17", CultureInfo.InvariantCulture),
                double => throw new ArgumentOutOfRangeException(name, value, "It must be a finite number."),
                Enum => Quoted(value.ToString()!),
                _ => value.ToString(),
            };
            if (text != null)
            {
                members.Add($"{Quoted(name)}:{text}");
            }
            return this;
        }

        public override string ToString() => "{" + string.Join(",", members) + "}";

        private static string Quoted(string name) =>
            '"' + Regex.Replace(name, "(?<=.)[A-Z]", "_$0").ToLowerInvariant() + '"';
    }
}
