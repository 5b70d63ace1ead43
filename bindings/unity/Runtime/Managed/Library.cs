#nullable enable
using HaarBoost.Interop;

namespace HaarBoost
{
    /// <summary>The native library that was loaded.</summary>
    public static class Library
    {
        /// <summary>Its release, such as "1.2.3".</summary>
        public static string Version => Call.Text(Native.haarboost_version());

        /// <summary>The version of its C interface, which rises when calls are added.</summary>
        public static int AbiVersion => (int)Native.haarboost_abi_version();
    }
}
