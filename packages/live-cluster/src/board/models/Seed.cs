// Renode's random numbers, and so a node's epoch, would repeat after a reset.

using System;
using Antmicro.Renode.Core;

namespace Antmicro.Renode.Utilities
{
    public static class Seed
    {
        public static void SeedAfresh(this Emulation emulation) => emulation.SetSeed(new Random().Next());
    }
}
