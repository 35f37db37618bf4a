namespace Railod;

public unsafe partial struct Light
{
    /// <summary>An <see cref="Orientation"/>. Yaw 0 is forward and a quarter turn is right. Pitch 0 is up and a half turn is down.</summary>
    public static Vec4 Aim(float yaw, float pitch, float rotation = 0) => Native.railod_light_aim(yaw, pitch, rotation);

    /// <summary>The <see cref="Color"/> of a black body.</summary>
    public static Vec3 ColorOf(float kelvin) => Native.railod_light_color(kelvin);

    /// <summary>The <see cref="Lumens"/> that a lamp gives for its watts.</summary>
    public static float LumensOf(Source source, float watts)
    {
        Native.railod_light_lumens(source, watts, out var lumens).Check();
        return lumens;
    }

    /// <summary>Throws, and says why, if it is not valid. Such a light lights nothing.</summary>
    public readonly void Check()
    {
        var light = this;
        Native.railod_light_check(&light).Check();
    }

    /// <summary>Its brightness at a point, where 1 is the sun.</summary>
    public readonly float BrightnessAt(Vec3 point)
    {
        var light = this;
        Native.railod_light_brightness(&light, point, out var brightness).Check();
        return brightness;
    }
}
