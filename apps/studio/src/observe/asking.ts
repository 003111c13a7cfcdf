// How the panels ask the worker's observer.

import { useEffect, useRef, useState } from "react";
import { worker } from "../run/cluster-worker.ts";
import { useObserved } from "../run/observed.ts";
import { useRun } from "../run/state.ts";
import type { Answer, Question, Topic } from "./observer.ts";

const refreshMillis = 400;

/** Undefined while nothing runs. */
export function askObserver<T extends Topic>(topic: T, question: Question<T>) {
  const asking = worker.ask<unknown>((host) => host.observe(topic, question));
  return asking.catch(() => undefined) as Promise<Answer<T> | undefined>;
}

/** Keeps an answer fresh. It has one question open at a time, so a busy worker gets no backlog. */
export function useObserverAnswer<T extends Topic>(topic: T, question: Question<T>) {
  const cluster = useRun((state) => state.cluster);
  const [answer, setAnswer] = useState<Answer<T>>();
  const latest = useRef({ question, wake: () => {} });

  useEffect(() => {
    latest.current.question = question;
    latest.current.wake();
  }, [JSON.stringify(question)]);

  useEffect(() => {
    if (!cluster) return;
    let isShown = true;
    void (async () => {
      let asked: { question: Question<T>; reports: number } | undefined;
      while (isShown) {
        const now = { question: latest.current.question, reports: useObserved.getState().reports };
        const isSame = asked?.question === now.question && asked?.reports === now.reports;
        // A live cluster's time passes without a report.
        if (!isSame || useRun.getState().mode === "live") {
          asked = now;
          const answered = await askObserver(topic, now.question);
          if (isShown) setAnswer(answered);
        }
        if (latest.current.question !== now.question) continue;
        await new Promise<void>((wake) => {
          latest.current.wake = wake;
          setTimeout(wake, refreshMillis);
        });
      }
    })();
    return () => {
      isShown = false;
    };
  }, [cluster, topic]);

  return cluster && answer;
}
