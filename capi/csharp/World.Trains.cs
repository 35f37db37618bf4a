namespace Railod;

/// <summary>A variable that formulas read, looked up once.</summary>
public sealed unsafe class Variable : Handle
{
    /// <summary>Looks up a name, such as <c>speed</c> or <c>leftDoors</c>.</summary>
    public Variable(string name)
    {
        fixed (byte* text = Utf8.Encode(name)) Native.railod_variable_create(text, out handle).Check();
    }
}

public sealed unsafe partial class World
{
    /// <summary>Adds a train, with its cars trailing straight behind its nose.</summary>
    public TrainId Add(LoadedTrain train, Placement nose)
    {
        Native.railod_world_add_train(this, train, &nose, out var id).Check();
        return id;
    }

    /// <summary>Removes a train.</summary>
    public void Remove(TrainId train) => Native.railod_world_remove_train(this, train).Check();

    /// <summary>Puts a train on straight track.</summary>
    public void Place(TrainId train, Placement nose) => Native.railod_world_place(this, train, &nose).Check();

    /// <summary>Puts one car exactly where the host has it.</summary>
    public void Pose(TrainId train, int car, CarPose pose) => Native.railod_world_pose(this, train, car, &pose).Check();

    /// <summary>Stands a train on the route, with its nose at a track position, some metres right of rail 0.</summary>
    public void PutOnLine(TrainId train, double at, float offset = 0, bool isBackward = false) => Native.railod_world_put_on_line(this, train, at, offset, isBackward).Check();

    /// <summary>Sets one of a train's variables.</summary>
    public void Set(TrainId train, Variable variable, double value) => Native.railod_world_set(this, train, variable, value).Check();

    /// <summary>Says which car the camera is in, which stays at full detail. -1 is none.</summary>
    public void Occupy(TrainId train, int car) => Native.railod_world_occupy(this, train, car).Check();

    /// <summary>Joins <paramref name="rear"/> on behind <paramref name="front"/>, whose id the whole train takes.</summary>
    public void Couple(TrainId front, TrainId rear) => Native.railod_world_couple(this, front, rear).Check();

    /// <summary>Leaves the cars from <paramref name="first"/> on where they stand, as a new train.</summary>
    public TrainId Uncouple(TrainId train, int first)
    {
        Native.railod_world_uncouple(this, train, first, out var rear).Check();
        return rear;
    }

    /// <summary>Turns a car end for end.</summary>
    public void Turn(TrainId train, int car) => Native.railod_world_turn(this, train, car).Check();
}
