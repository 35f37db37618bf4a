using System;

namespace Railod;

/// <summary>A call that railod refused. It changed nothing.</summary>
public sealed class RailodException : Exception
{
    internal RailodException(Status status, string message) : base(message) => Status = status;

    /// <summary>What kind of fault it was.</summary>
    public Status Status { get; }
}

internal static class StatusExtensions
{
    public static unsafe void Check(this Status status)
    {
        if (status != Status.Ok) throw new RailodException(status, Utf8.Decode(Native.railod_last_error()));
    }
}
