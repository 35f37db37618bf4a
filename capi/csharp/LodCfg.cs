using System;
using System.Linq;

namespace Railod;

/// <summary>A train's <c>lod.cfg</c>. Cars are counted from 0 in their own train folder.</summary>
public sealed unsafe class LodCfg : Handle
{
    /// <summary>Reads a file's bytes. Null is a train without one. A fault in the file throws nothing.</summary>
    public LodCfg(byte[]? file = null)
    {
        fixed (byte* bytes = file) Native.railod_lod_cfg_create(bytes, (nuint)(file?.Length ?? 0), out handle).Check();
    }

    /// <summary>What was wrong with the file.</summary>
    public string[] Messages() => Utf8.ReadLines((text, capacity, count) => Native.railod_lod_cfg_messages(this, text, capacity, count));

    /// <summary>A car's switches.</summary>
    public Switches Switches(int car)
    {
        Native.railod_lod_cfg_switches(this, car, out var switches).Check();
        return switches;
    }

    /// <summary>A car's own levels, as written.</summary>
    public Level[] Levels(int car) => Lists.Read<Level>((items, capacity, count) => Native.railod_lod_cfg_levels(this, car, items, capacity, count));

    /// <summary>The path from the train folder to one of those levels' model. It is empty for a level with none.</summary>
    public string Model(int car, int level) => Utf8.Read((text, capacity, count) => Native.railod_lod_cfg_model(this, car, level, text, capacity, count));

    /// <summary>What <c>[Parts]</c> says of a part, from its mesh files and the files that brought it in.</summary>
    public Listed Listed(params string[] paths)
    {
        using var pins = new Pins();
        var texts = pins.Hold(paths.Select(path => (IntPtr)pins.Hold(Utf8.Encode(path))).ToArray());
        Native.railod_lod_cfg_listed(this, (byte**)texts, (nuint)paths.Length, out var listed).Check();
        return listed;
    }
}
