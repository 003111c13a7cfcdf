// Renode's UARTE writes past its buffer if input comes between a driver's clearing of ENDRX and its
// STARTRX, where the chip would wait. So every such clearing first rewinds it.

using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Bus;
using Antmicro.Renode.Peripherals.UART;

namespace Antmicro.Renode.Peripherals.Nrf52
{
    public class Uarte : NRF52840_UART, IDoubleWordPeripheral
    {
        public Uarte(IMachine machine, bool easyDMA) : base(machine, easyDMA) { }

        public new void WriteDoubleWord(long offset, uint value)
        {
            if(offset == EndRx) base.WriteDoubleWord(StartRx, 1);
            base.WriteDoubleWord(offset, value);
        }

        private const long StartRx = 0x000, EndRx = 0x110;
    }
}
