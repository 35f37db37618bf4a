namespace Railod;

/// <summary>Hides scenery that is too small or too far to see.</summary>
public static unsafe class Scenery
{
    /// <summary>
    /// Gives the share of each of the first <paramref name="count"/> objects' pixels to draw: 0 when hidden, 1 when solid.
    /// Each of <paramref name="states"/> starts as 0, and is kept with its object between frames.
    /// </summary>
    public static void Update(Settings settings, SceneryView view, float dt, SceneryObject[] objects, uint[] states, float[] shares, int count)
    {
        Lists.Covering(objects, count, nameof(objects));
        Lists.Covering(states, count, nameof(states));
        nuint length = Lists.Covering(shares, count, nameof(shares)), written;
        fixed (SceneryObject* from = objects)
        fixed (uint* kept = states)
        fixed (float* into = shares)
            Native.railod_scenery_update(&settings, &view, dt, from, kept, length, into, length, &written).Check();
    }
}
