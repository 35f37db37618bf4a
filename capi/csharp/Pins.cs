using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Railod;

/// <summary>Keeps arrays and handles in place while railod reads structs that point to them.</summary>
internal sealed unsafe class Pins : IDisposable
{
    private readonly List<GCHandle> held = new List<GCHandle>();

    public T* Hold<T>(T[]? array) where T : unmanaged
    {
        if (array == null) return null;
        held.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
        return (T*)held[held.Count - 1].AddrOfPinnedObject();
    }

    // One that was disposed of is safe to pass: railod refuses it.
    public IntPtr Hold(Handle? handle)
    {
        if (handle == null) return IntPtr.Zero;
        held.Add(GCHandle.Alloc(handle));
        return handle.DangerousGetHandle();
    }

    public void Dispose() => held.ForEach(pin => pin.Free());
}
