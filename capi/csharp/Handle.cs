using System;
using System.Runtime.InteropServices;

namespace Railod;

/// <summary>Something that railod holds. Dispose of it in any order, or leave it to the collector.</summary>
/// <remarks>Calls that only read one may overlap. A call that changes one may overlap no other.</remarks>
public abstract class Handle : SafeHandle
{
    private protected Handle(IntPtr made = default, bool isOwned = true) : base(IntPtr.Zero, isOwned)
    {
        handle = made;
        // The last two digits count patches, which change no declaration.
        if (Native.railod_version() / 100 != Native.RAILOD_VERSION / 100)
            throw new RailodException(Status.Internal, $"The native library is version {Native.railod_version()}, and this assembly needs {Native.RAILOD_VERSION}.");
    }

    /// <inheritdoc/>
    public override bool IsInvalid => handle == IntPtr.Zero;

    /// <inheritdoc/>
    protected override unsafe bool ReleaseHandle() => Native.railod_destroy((void*)handle) == Status.Ok;
}
