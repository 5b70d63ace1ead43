#nullable enable
using System;

namespace HaarBoost
{
    /// <summary>How a call to the native library ended.</summary>
    public enum Status
    {
        /// <summary>It succeeded.</summary>
        Ok = 0,
        /// <summary>An argument or option is out of range, or past a documented limit.</summary>
        InvalidArgument = 1,
        /// <summary>A model or checkpoint is damaged, or is not one.</summary>
        InvalidModel = 2,
        /// <summary>The input is valid, but asks for something that the library does not do.</summary>
        Unsupported = 3,
        /// <summary>A file could not be read or written.</summary>
        Io = 4,
        /// <summary>Memory or threads ran out. The object stays usable.</summary>
        OutOfMemory = 5,
        /// <summary>Another thread is inside a call on this object. Nothing was done.</summary>
        Busy = 6,
        /// <summary>Training was cancelled. You see this as <see cref="OperationCanceledException"/>.</summary>
        Cancelled = 7,
        /// <summary>The training data cannot give a model.</summary>
        Training = 8,
        /// <summary>A bug in the library. Please report the message.</summary>
        Internal = 9,
    }

    /// <summary>A call that the native library refused or could not finish, with its message.</summary>
    public sealed class HaarBoostException : Exception
    {
        internal HaarBoostException(Status status, string message) : base(message) => Status = status;

        /// <summary>The kind of failure.</summary>
        public Status Status { get; }
    }
}
