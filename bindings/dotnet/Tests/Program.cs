using System;
using System.Linq;
using System.Reflection;

/// <summary>Runs every public static method of the classes named *Tests, the same way on .NET and on Mono.</summary>
internal static class Program
{
    private static int Main(string[] args)
    {
        if (args.Length < 3)
        {
            Console.Error.WriteLine("usage: Tests REPOSITORY OUTPUT_OF_BOXES_C PHOTO.ppm [MODEL...]");
            return 2;
        }
        Inputs.Arguments = args;
        var tests = typeof(Program).Assembly.GetTypes()
            .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
            .ToArray();
        int failed = 0;
        foreach (MethodInfo test in tests)
        {
            try
            {
                test.Invoke(null, null);
                Console.WriteLine($"ok      {test.DeclaringType}.{test.Name}");
            }
            catch (TargetInvocationException failure)
            {
                failed++;
                Console.WriteLine($"FAILED  {test.DeclaringType}.{test.Name}\n{failure.InnerException}");
            }
        }
        Console.WriteLine($"{tests.Length - failed} passed, {failed} failed");
        return failed == 0 ? 0 : 1;
    }
}
