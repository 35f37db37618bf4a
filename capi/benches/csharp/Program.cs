// The same work as ../fleet.rs, through the package, and the same output.
using System;
using System.Diagnostics;
using Railod;

const int Frames = 4000;

foreach (int cars in new[] { 100, 10_000 })
{
    using var ladder = new Ladder(Settings.Of(Preset.Balanced));
    using var fleet = new Fleet();
    for (int car = 0; car < cars; car++) fleet.Add(ladder);
    var (times, reports) = (new long[Frames], 0L);
    for (int frame = 0; frame < Frames; frame++)
    {
        for (int car = 0; car < cars; car++) fleet.Offset(car).Z = (car * 3709 + frame) % 6000 / 2f - 1500;
        long start = Stopwatch.GetTimestamp();
        var changes = fleet.Update(1f / 60, 0.8f);
        times[frame] = Stopwatch.GetTimestamp() - start;
        reports += changes.Count;
    }
    Array.Sort(times);
    Console.WriteLine($"{cars} {times[Frames / 2] * 1_000_000_000 / Stopwatch.Frequency} {reports}");
}
