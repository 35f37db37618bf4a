namespace Railod;

public unsafe partial struct Settings
{
    /// <summary>A preset's figures.</summary>
    public static Settings Of(Preset preset)
    {
        Native.railod_settings_of(preset, out var settings).Check();
        return settings;
    }

    /// <summary>The preset that the bytes of an <c>options.cfg</c> name, and what is wrong with that setting.</summary>
    public static Preset ReadOptions(byte[] file, out string[] messages)
    {
        messages = Utf8.ReadLines((text, capacity, count) =>
        {
            fixed (byte* bytes = file) return Native.railod_options_messages(bytes, (nuint)file.Length, text, capacity, count);
        });
        Preset preset;
        fixed (byte* bytes = file) Native.railod_options_preset(bytes, (nuint)file.Length, out preset).Check();
        return preset;
    }

    /// <summary>A route's draw distance and fog under the cap.</summary>
    public readonly Visibility Cap(Visibility route)
    {
        var settings = this;
        Native.railod_settings_visibility(&settings, route, out var capped).Check();
        return capped;
    }

    /// <summary>The mip bias at a distance.</summary>
    public readonly float MipBiasAt(float distance)
    {
        var settings = this;
        Native.railod_settings_mip_bias(&settings, distance, out var bias).Check();
        return bias;
    }

    /// <summary>How many times to halve a texture before it is uploaded.</summary>
    public readonly int Halvings(Size size)
    {
        var settings = this;
        Native.railod_settings_halvings(&settings, size.Width, size.Height, out var halvings).Check();
        return (int)halvings;
    }
}
