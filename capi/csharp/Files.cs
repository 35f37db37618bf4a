using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Railod;

/// <summary>A host's own files, such as those of an archive. Paths use forward slashes.</summary>
/// <remarks>It is called on railod's threads, several at once. An exception counts as a missing file.</remarks>
public interface IFiles
{
    /// <summary>A file's bytes, or null if it cannot be read.</summary>
    byte[]? Read(string path);

    /// <summary>The names in a folder, or null if it is no folder.</summary>
    IEnumerable<string>? List(string folder);
}

internal sealed class Sink : Handle
{
    public Sink(IntPtr lent) : base(lent, isOwned: false) { }

    public unsafe void Write(byte[] piece)
    {
        fixed (byte* bytes = piece) Native.railod_sink_write(this, bytes, (nuint)piece.Length).Check();
    }
}

internal static unsafe class FileCallbacks
{
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate byte Asker(IntPtr user, byte* path, IntPtr sink);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate void Releaser(IntPtr user);

    // Static, so that the collector never frees what railod may still call.
    private static readonly Asker Read = (user, path, sink) => Answer(user, path, sink, isFolder: false);
    private static readonly Asker List = (user, path, sink) => Answer(user, path, sink, isFolder: true);
    private static readonly Releaser Release = user => GCHandle.FromIntPtr(user).Free();

    public static RawFiles For(IFiles files) => new RawFiles
    {
        User = (void*)GCHandle.ToIntPtr(GCHandle.Alloc(files)),
        Read = (void*)Marshal.GetFunctionPointerForDelegate(Read),
        List = (void*)Marshal.GetFunctionPointerForDelegate(List),
        Release = (void*)Marshal.GetFunctionPointerForDelegate(Release),
    };

    private static byte Answer(IntPtr user, byte* path, IntPtr lent, bool isFolder)
    {
        try
        {
            var files = (IFiles)GCHandle.FromIntPtr(user).Target;
            using var sink = new Sink(lent);
            if (isFolder && files.List(Utf8.Decode(path)) is { } names)
                foreach (var name in names) sink.Write(Encoding.UTF8.GetBytes(name));
            else if (!isFolder && files.Read(Utf8.Decode(path)) is { } bytes)
                sink.Write(bytes);
            else
                return 0;
            return 1;
        }
        catch (Exception)
        {
            // No exception may unwind through railod.
            return 0;
        }
    }
}
