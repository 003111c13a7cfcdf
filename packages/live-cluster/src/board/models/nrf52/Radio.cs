using System.Collections.Concurrent;
using System.Linq;
using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Wireless;

namespace Antmicro.Renode.Peripherals.Nrf52
{
    // Renode's radio hears every address, overwrites a packet that is still arriving, and cannot
    // measure the channel. This mends those three, and with no power it hears nothing.
    // Packets never collide.
    public class Radio : NRF52840_Radio, IRadio
    {
        public Radio(IMachine machine) : base(machine) { }

        public uint NoiseMinusDbm { get; set; } = 95;

        public int Measurements { get; private set; }

        public int PacketsSent { get; private set; }

        public bool HasPower => written[Power] != 0;

        public new void ReceiveFrame(byte[] frame, IRadio sender)
        {
            if(!HasPower) return;
            var other = (Radio)sender;
            var isTunedIn = written[AddressesHeard] == 1 && Tuning.All(offset => written[offset] == other.written[offset]);
            if(isTunedIn && waiting.Count < WaitingLimit) waiting.Enqueue((frame, sender));
            ReceiveNext();
        }

        public override void Reset()
        {
            base.Reset();
            written.Clear();
            waiting.Clear();
            isFree = false;
        }

        public override uint ReadDoubleWord(long offset) => offset switch
        {
            Measured => written[Measured],
            Strength => NoiseMinusDbm,
            _ => base.ReadDoubleWord(offset),
        };

        public override void WriteDoubleWord(long offset, uint value)
        {
            written[offset] = value;
            base.WriteDoubleWord(offset, value);
            if(offset == Measure && IsListening)
            {
                written[Measured] = 1;
                Measurements++;
            }
            if(offset == Power) waiting.Clear();
            if(offset == Transmit) PacketsSent++;
            if(offset != Receive) return;
            isFree = true;
            ReceiveNext();
        }

        private bool IsListening => base.ReadDoubleWord(State) == ReceiverIdle;

        // Boards meet only once a quantum, so packets that were apart on the air can come together.
        private void ReceiveNext()
        {
            if(!isFree || !IsListening || !waiting.TryDequeue(out var next)) return;
            isFree = false;
            base.ReceiveFrame(next.Frame, next.Sender);
        }

        private readonly RegisterFile written = new RegisterFile();
        private readonly ConcurrentQueue<(byte[] Frame, IRadio Sender)> waiting = new ConcurrentQueue<(byte[], IRadio)>();
        private bool isFree;

        // Frequency, mode, packet format, address, CRC and whitening.
        private static readonly long[] Tuning = { 0x508, 0x510, 0x514, 0x518, 0x51C, 0x524, 0x534, 0x538, 0x53C, 0x554 };
        private const int WaitingLimit = 32;
        private const long Transmit = 0x000, Receive = 0x004, Measure = 0x014, Measured = 0x11C;
        private const long AddressesHeard = 0x530, Strength = 0x548, State = 0x550, Power = 0xFFC;
        private const uint ReceiverIdle = 2;
    }
}
