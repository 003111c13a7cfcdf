// Renode keeps to the wall clock by spinning through every wait of under a millisecond, so an idle
// board takes a whole core. This lets each quantum run at full speed, and then really sleeps.

using System;
using System.Threading;
using Antmicro.Renode.Core;

namespace Antmicro.Renode.Time
{
    public static class WallClock
    {
        public static void KeepToWallClock(this Emulation emulation)
        {
            var source = emulation.MasterTimeSource;
            source.SyncHook += _ =>
            {
                var ahead = source.ElapsedVirtualHostTimeDifference.TotalMilliseconds;
                if(ahead > 0) Thread.Sleep((int)Math.Ceiling(ahead));
            };
        }
    }
}
